// Timers, groups, states and events.

#include "doors/flow.hpp"

#include <algorithm>

#include "c/commands.hpp"
#include "c/connection.hpp"
#include "c/ids.hpp"
#include "c/schedule.hpp"
#include "doors/builder_live.hpp"
#include "doors/events.hpp"

using namespace weft;
using namespace weft::c;

namespace {

detail::NumberedStates states_of(const weft_world* world, weft_entity states) {
    return {view_of(world), from_c(states)};
}

Entity event_type(WorldView world, weft_entity event) {
    if (!world.alive(from_c(event)))
        refuse(WEFT_ERROR_DEAD_ENTITY, "The event's id is dead. Pass a component or a tag.");
    return from_c(event);
}

bool has_value(WorldView world, Entity type) {
    const detail::ColumnView column = world.column(type);
    return column && !column.is_tag();
}

void require_value_unless_tag(WorldView world, Entity type, const void* value) {
    if ((value != nullptr) != has_value(world, type))
        refuse_argument("`value` must be null exactly if the event is a tag.");
}

/// A weft_emit() or a weft_send(), with a copy of its value.
class RecordedEvent {
public:
    RecordedEvent(WorldView world, Entity type, const void* value)
        : heap_(world.heap()),
          type_(type),
          value_(value != nullptr ? detail::LooseValue::make(world, type, value)
                                  : detail::LooseValue{}) {}
    RecordedEvent(RecordedEvent&& other) noexcept
        : heap_(other.heap_), type_(other.type_), value_(std::exchange(other.value_, {})) {}
    RecordedEvent& operator=(RecordedEvent&&) = delete;
    ~RecordedEvent() { value_.destroy(heap_); }

    void operator()(World& world, Entity entity) const {
        if (world.alive(type_)) detail::emit_by_id(world, entity, type_, value_.data);
    }
    void operator()(World& world) const {
        if (world.alive(type_)) send_by_id(world, WorldView{world}.column(type_), value_.data);
    }

private:
    detail::Heap& heap_;
    Entity type_;
    detail::LooseValue value_;
};

}  // namespace

weft_status weft_system_every(weft_schedule* schedule, const char* system, float seconds) {
    return change_named(__func__, schedule, system, [&](auto named) { named.every(seconds); });
}

weft_status weft_system_every_ticks(weft_schedule* schedule, const char* system, uint32_t ticks) {
    return change_named(__func__, schedule, system, [&](auto named) { named.every_ticks(ticks); });
}

weft_status weft_system_once(weft_schedule* schedule, const char* system) {
    return change_named(__func__, schedule, system, [](auto named) { named.once(); });
}

weft_status weft_system_restart_timer(weft_schedule* schedule, const char* system) {
    return change_named(__func__, schedule, system, [](auto named) { named.restart_timer(); });
}

weft_status weft_system_run_if(weft_schedule* schedule, const char* system,
                               bool (*condition)(void* context), void* context,
                               weft_release_fn release) {
    Context owned{context, release};
    return change_named(__func__, schedule, system, [&](auto named) {
        required(condition, "condition");
        named.run_if([condition, kept = std::move(owned)](const World& world) {
            const CallbackScope scope{world};
            return condition(kept.get());
        });
    });
}

weft_status weft_system_if_resource_changed(weft_schedule* schedule, const char* system,
                                            const weft_entity* resources, size_t count) {
    return change_named(__func__, schedule, system, [&](auto named) {
        if (count == 0) refuse_argument("`count` is 0, so it could never run. Give a resource.");
        std::vector<detail::ColumnView> columns;
        for (const weft_entity resource : array(resources, count, "resources"))
            columns.push_back(component_in(schedule->alias.weak.view(), resource));
        run_if_resource_changed(named, columns);
    });
}

weft_status weft_system_in_state(weft_schedule* schedule, const char* system, weft_entity states,
                                 const int32_t* values, size_t count) {
    return change_named(__func__, schedule, system, [&](auto named) {
        const detail::NumberedStates machine{schedule->alias.weak.view(), from_c(states)};
        const std::span given = array(values, count, "values");
        if (given.empty()) refuse_argument("`count` is 0, so it could never run. Give a state.");
        // A condition without parameters would wait for all the earlier systems.
        named.run_if([machine, wanted = std::vector(given.begin(), given.end())](Time /*unused*/) {
            return std::ranges::find(wanted, machine.current()) != wanted.end();
        });
    });
}

weft_status weft_group_add(weft_schedule* schedule, const char* group, const char* system) {
    return guarded(__func__, [&] {
        Schedule& target = schedule_of(schedule);
        required(group, "group");
        if (system == nullptr) {
            target.group(group);
        } else {
            const System member = target.system(system);
            member.in_group(target.group(group));
        }
    });
}

weft_status weft_states_add(weft_schedule* schedule, const char* name, int32_t initial,
                            weft_entity* states) {
    return guarded(__func__, [&] {
        weft_entity& out = result(states, "states");
        if (*required(name, "name") == '\0') refuse_argument("`name` is empty. Name the states.");
        out = to_c(detail::NumberedStates::open(schedule_of(schedule), name, initial));
    });
}

weft_status weft_states_current(const weft_world* world, weft_entity states, int32_t* state) {
    return guarded(__func__, [&] {
        int32_t& out = result(state, "state");
        out = states_of(world, states).current();
    });
}

weft_status weft_states_request(weft_world* world, weft_entity states, int32_t state) {
    return guarded(__func__, [&] { states_of(world, states).request(state); });
}

weft_status weft_states_restart(weft_world* world, weft_entity states) {
    return guarded(__func__, [&] { states_of(world, states).restart(); });
}

weft_status weft_states_scope(weft_world* world, weft_entity states, weft_entity entity,
                              int32_t state) {
    return guarded(__func__, [&] { states_of(world, states).scope(from_c(entity), state); });
}

weft_status weft_states_listen(weft_world* world, weft_entity states, uint32_t event, int32_t state,
                               weft_status (*listener)(void* context, int32_t other), void* context,
                               weft_release_fn release, weft_connection** connection) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        give<weft_connection*>(connection, nullptr);
        required(listener, "listener");
        if (event != WEFT_ON_ENTER && event != WEFT_ON_EXIT)
            refuse_argument("A state has no such event. Use WEFT_ON_ENTER or WEFT_ON_EXIT.");
        auto call = [view = view_of(world), listener, kept = std::move(owned)](int32_t other) {
            call_back(view, listener, kept.get(), other);
        };
        hand_out(connection, [&] {
            return states_of(world, states).listen(event == WEFT_ON_ENTER, state, std::move(call));
        });
    });
}

weft_status weft_listen_entity(weft_world* world, weft_entity entity, weft_entity event,
                               weft_status (*listener)(void* context, weft_bubble* bubble),
                               void* context, weft_release_fn release,
                               weft_connection** connection) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        give<weft_connection*>(connection, nullptr);
        required(listener, "listener");
        const WorldView view = view_of(world);
        const Entity type = event_type(view, event);
        if (entity == 0)
            refuse(WEFT_ERROR_DEAD_ENTITY, "`entity` is null. For all, pass WEFT_ANY.");
        auto call = [view, listener, valued = has_value(view, type), kept = std::move(owned)](
                        Entity at, Entity origin, void* value) {
            weft_bubble bubble{to_c(at), to_c(origin), valued ? value : nullptr, false};
            call_back(view, listener, kept.get(), &bubble);
            return bubble.stop;
        };
        hand_out(connection, [&] {
            return detail::listen_by_id(world_of(world),
                                        entity != WEFT_ANY ? from_c(entity) : Entity{}, type,
                                        std::move(call));
        });
    });
}

weft_status weft_emit(weft_world* world, weft_entity entity, weft_entity event, void* value,
                      bool* stopped) {
    return guarded(__func__, [&] {
        give(stopped, false);
        World& target = world_of(world);
        const Entity type = event_type(target, event);
        require_value_unless_tag(target, type, value);
        give(stopped, detail::emit_by_id(target, from_c(entity), type, value));
    });
}

weft_status weft_commands_emit(weft_commands* commands, weft_entity entity, weft_entity event,
                               const void* value) {
    return guarded(__func__, [&] {
        const WorldView world = required(commands, "commands")->world;
        const Entity type = event_type(world, event);
        require_value_unless_tag(world, type, value);
        commands->buffer.then(from_c(entity), RecordedEvent{world, type, value});
    });
}

weft_status weft_send(weft_world* world, weft_entity event, const void* value) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        const detail::ColumnView type = component_in(target, event);
        require_value_unless_tag(target, type.id(), value);
        send_by_id(target, type, value);
    });
}

weft_status weft_commands_send(weft_commands* commands, weft_entity event, const void* value) {
    return guarded(__func__, [&] {
        const WorldView world = required(commands, "commands")->world;
        const Entity type = component_in(world, event).id();
        require_value_unless_tag(world, type, value);
        commands->buffer.run(RecordedEvent{world, type, value});
    });
}
