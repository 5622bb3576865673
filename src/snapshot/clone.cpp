// A state passes from one world to another through a frame.

#include "mutation/inheritance.hpp"
#include "mutation/requirements.hpp"
#include "snapshot/archive.hpp"
#include "snapshot/transfer.hpp"

namespace weft {
namespace detail {
namespace {

void copy_modules(State& to, const State& from) {
    to.modules.reserve(from.modules.size());
    for (const AppliedModule* module : from.modules) {
        to.modules.push_reserved(to.heap.make<AppliedModule>(to.heap));
        AppliedModule& copy = *to.modules.back();
        copy.name.assign(module->name);
        copy.place.assign(module->place);
        copy.declare = module->declare;
        copy.ids = module->ids;
        copy.done = module->done;
    }
    for (std::size_t i = 0; i < from.modules.size(); ++i) {
        for (const AppliedModule* used : from.modules[i]->uses) {
            const auto* at = std::find(from.modules.begin(), from.modules.end(), used);
            to.modules[i]->uses.push_back(to.modules.begin()[at - from.modules.begin()]);
        }
    }
}

void copy_component(Registry& to, const Column& from) {
    IdBlock id{from.id.index(), from.id.index() + 1};
    Column& column = from.role == Role::type ? to.declare(*from.type, &id)
                                             : to.define(Registry::spec_of(from), &id);
    column.retired = from.retired;
    to.set_traits(column, from.traits);
    if (is_shared(from)) column.open_observers().shared = true;
}

void copy_requirements(Registry& to, const Column& from) {
    if (!has_requirements(from)) return;
    Column& column = *to.find(from.id);
    for (const Column* required : from.observers->required)
        column.open_observers().required.push_back(to.find(required->id));
    column.refresh_hooks();
}

void copy_state(World& to, const World& from, const char* operation, Transfer transfer) {
    const State& source = state_of(Internals::storage(from));
    Archive archive{source, source.options.allocator, 1};
    archive.single_use = true;
    capture_frame(source, archive, operation, transfer);
    restore_frame(state_of(Internals::storage(to)), archive, archive.frame(0), {}, operation);
}

World blank_with(const State& from, const WorldOptions& options) {
    World blank = Internals::adopt(*create_world(options, from.heap.errors.throws));
    State& to = state_of(Internals::storage(blank));
    // A name may have passed from a destroyed component to a living one.
    for (const bool retired : {true, false}) {
        for (const Column* column : from.registry.columns) {
            if (column->role != Role::entity && column->retired == retired)
                copy_component(to.registry, *column);
        }
    }
    copy_modules(to, from);
    return blank;
}

}  // namespace

World blank_like(const World& world) {
    const State& from = state_of(Internals::storage(world));
    return blank_with(from, from.options);
}

World private_blank_like(const World& world) {
    const State& from = state_of(Internals::storage(world));
    return blank_with(from, {.max_generation = from.options.max_generation,
                             .fixed_placement = from.options.fixed_placement});
}

World private_clone(const World& world) {
    World copy = private_blank_like(world);
    copy_state(copy, world, "clone", Transfer::copy);
    return copy;
}

void adopt(World& world, World& scratch, void (*before_signal)(void*), void* context) {
    require_idle(Internals::storage(world), "load");
    copy_state(world, scratch, "load", Transfer::salvage);
    if (before_signal != nullptr) before_signal(context);
    announce_restore(state_of(Internals::storage(world)));
}

}  // namespace detail

World clone(const World& world) {
    World copy = detail::blank_like(world);
    for (const detail::Column* column : detail::Internals::storage(world).registry.columns)
        detail::copy_requirements(detail::Internals::storage(copy).registry, *column);
    detail::copy_state(copy, world, "clone", detail::Transfer::copy);
    return copy;
}

}  // namespace weft
