#include "schedule/callback.hpp"

#include <weft/detail/schedule/state_value.hpp>

namespace weft::detail {

Callback::Callback(World& world, const Body& body, std::string_view name)
    : queries(Internals::storage(world).heap),
      changes(Internals::storage(world).heap),
      body_(body),
      bindings_(Internals::storage(world).heap),
      written_(Internals::storage(world).heap),
      state_(state_of(Internals::storage(world))),
      links_(state_.heap),
      indexes_(state_.heap) {
    for (const Parameter& parameter : body.parameters) {
        needs_ |= bit_for(parameter.need);
        // Now, as no type can be registered while systems share the world.
        if (parameter.key != nullptr) declare(state_, *parameter.key);
        Binding binding;
        if (parameter.need == Need::query) binding.data = queries.add(world, parameter).memory;
        if (parameter.need == Need::index) binding.data = indexes_.add(world, parameter).memory;
        if (parameter.need == Need::inbox)
            links_.add(state_, TimelineLink::Kind::inbox, name, parameter.key->type);
        if (parameter.need == Need::outbox)
            links_.add(state_, TimelineLink::Kind::outbox, name, parameter.key->type);
        if (parameter.need == Need::resource_change)
            changes.add(state_, name, *parameter.key->type);
        if (parameter.need == Need::resource) {
            written_.resize(body.parameters.size());
            binding.written = &written_[bindings_.size()];
        }
        bindings_.push_back(binding);
    }
    // Queries made from these then register nothing, and gain neither filters nor write access.
    for (QueryParameter* query : queries) query->spec.flags.read_only = !needs(Need::world);

    body_.object = state_.heap.allocate(body.size, body.alignment);
    Finally undo{[&] { state_.heap.deallocate(body_.object, body.size, body.alignment); }};
    body.move(body_.object, body.object);
    undo.dismiss();
}

Callback::~Callback() {
    if (body_.destroy != nullptr) body_.destroy(body_.object);
    state_.heap.deallocate(body_.object, body_.size, body_.alignment);
}

void Callback::bind_parameters() {
    // Resources first, so that a system which cannot run loses no events.
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        const Parameter& parameter = body_.parameters[i];
        if (parameter.need != Need::resource) continue;
        bindings_[i].data = find_resource(state_, *parameter.key->type);
        written_[i] = Written::no;
        if (bindings_[i].data != nullptr) continue;
        const std::string name{parameter.key->type->label()};
        state_.fail(
            ErrorCode::absent,
            name.starts_with(states_prefix)
                ? "It asks for a state, but the world has none. Make a " + name + " before step()."
                : "It takes the resource " + name +
                      ", but the world has none. Call set_resource() before step().");
    }
    bind_timeline(state_);
    TimelineLink* const* link = links_.begin();
    ChangeParameter* const* change = changes.begin();
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        const Need need = body_.parameters[i].need;
        if (need == Need::outbox) bindings_[i].data = (*link++)->queue;
        if (need == Need::resource_change) {
            bindings_[i].count = (*change++)->link.clock->ticks == 0 &&
                                 find_resource(state_, *body_.parameters[i].key->type) != nullptr;
        }
        if (need != Need::inbox) continue;
        TimelineLink& inbox = **link++;
        const EventQueue& queue = *inbox.queue;
        const auto seen = static_cast<std::size_t>(
            std::exchange(inbox.position->next, queue.end()) - queue.first);
        bindings_[i] = {queue.at(seen), queue.count - seen};
        inbox.ran_in = state_.dispatch.steps;
    }
}

void Callback::report_writes() noexcept {
    for (std::size_t i = 0; i < written_.size(); ++i) {
        if (std::exchange(written_[i], Written::no) == Written::yes)
            state_.timeline.note_write(*body_.parameters[i].key->type);
    }
}

void Callback::add_uses(Footprint& footprint) const {
    footprint.add(state_, body_.parameters);
    for (const QueryParameter* query : queries) footprint.add(query->spec, false);
}

void Callback::switch_inboxes(bool on) {
    bind_timeline(state_);
    for (TimelineLink* link : links_) {
        if (link->kind != TimelineLink::Kind::inbox) continue;
        link->off = !on;
        link->ran_in = 0;
        link->position->next = link->queue->end();
    }
}

}  // namespace weft::detail
