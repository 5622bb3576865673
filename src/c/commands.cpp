#include "c/commands.hpp"

#include "doors/builder_live.hpp"

using namespace weft;
using namespace weft::c;

namespace {

/// The ids of an entity to come, and copies of its values. It is spawned in one go, so that no
/// listener sees it half made and it lies beside others of its kind.
class Recorded {
public:
    explicit Recorded(WorldView world) : world_(world), parts_(world.heap()) {}
    Recorded(Recorded&&) noexcept = default;
    ~Recorded() {
        for (auto& part : parts_) part.value.destroy(parts_.heap());
    }

    void add(Id id, const void* value) {
        parts_.reserve(parts_.size() + 1);
        parts_.push_reserved({id, value != nullptr ? detail::LooseValue::make(world_, id, value)
                                                   : detail::LooseValue{}});
    }

    Entity spawn(World& world) {
        const auto has_died = [&](Entity half) {
            return half && half != any && !world.alive(half);
        };
        detail::EntityBuilder living{world};
        for (const auto& [id, value] : parts_) {
            if (!has_died(id.is_pair() ? id.relation() : id.entity()) && !has_died(id.target()))
                living.add(id, {nullptr, nullptr, value.data});
        }
        Entity entity;
        living.commit(1, &entity, {});
        return entity;
    }

private:
    struct IdAndValue {
        Id id;
        detail::LooseValue value;
    };
    WorldView world_;
    detail::Vector<IdAndValue> parts_;
};

Commands& buffer_of(weft_commands* commands) { return required(commands, "commands")->buffer; }

}  // namespace

weft_status weft_commands_add(weft_commands* commands, weft_entity entity, weft_id id) {
    return guarded(__func__, [&] { buffer_of(commands).add(from_c(entity), from_c(id)); });
}

weft_status weft_commands_set(weft_commands* commands, weft_entity entity, weft_id id,
                              const void* value) {
    return guarded(__func__,
                   [&] { buffer_of(commands).set_raw(from_c(entity), from_c(id), value); });
}

weft_status weft_commands_remove(weft_commands* commands, weft_entity entity, weft_id id) {
    return guarded(__func__, [&] { buffer_of(commands).remove(from_c(entity), from_c(id)); });
}

weft_status weft_commands_destroy_entity(weft_commands* commands, weft_entity entity) {
    return guarded(__func__, [&] { buffer_of(commands).destroy(from_c(entity)); });
}

weft_status weft_commands_spawn(weft_commands* commands, const weft_id* ids,
                                const void* const* values, size_t id_count,
                                weft_status (*then)(void* context, weft_entity entity),
                                void* context, weft_release_fn release) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        Commands& buffer = buffer_of(commands);
        Recorded newborn{commands->world};
        array(ids, id_count, "ids");
        for (std::size_t i = 0; i < id_count; ++i)
            newborn.add(from_c(ids[i]), values != nullptr ? values[i] : nullptr);
        buffer.run(
            [newborn = std::move(newborn), then, owned = std::move(owned)](World& world) mutable {
                const Entity entity = newborn.spawn(world);
                if (then != nullptr) call_back(world, then, owned.get(), to_c(entity));
            });
    });
}

weft_status weft_commands_run(weft_commands* commands, weft_status (*run)(void* context),
                              void* context, weft_release_fn release) {
    return guarded(__func__, [&] {
        Context owned{context, release};
        required(run, "run");
        buffer_of(commands).run(
            [run, owned = std::move(owned)](World& world) { call_back(world, run, owned.get()); });
    });
}
