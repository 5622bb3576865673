// A world's beginning and end.

#include "mutation/state.hpp"

#include "mutation/destruction.hpp"
#include "mutation/listener.hpp"
#include "mutation/local_rules.hpp"
#include "mutation/spawn_scope.hpp"

namespace weft::detail {
namespace {

// Listeners may spawn as entities die. After this many rounds of that, they are disconnected.
constexpr int rounds_with_listeners = 8;

void disconnect_all(State& state) {
    while (!state.listeners.empty()) {
        // Destroying a listener may connect or disconnect others.
        for (std::size_t i = 0; i < state.listeners.entries().size(); ++i) {
            const std::uint64_t serial = state.listeners.entries()[i].key;
            if (serial != HashMap::vacant) disconnect(state, serial);
        }
    }
}

void leave_libraries(State& state) {
    while (LibraryLink* link = state.registry.libraries) link->end(*link);
}

void tear_down(State& state) {
    // No instance will outlive its prefab, so none needs a copy of what it shares.
    for (Column* column : state.registry.columns) {
        if (column->observers != nullptr) column->observers->shared = false;
    }
    for (int round = 0;; ++round) {
        if (round >= rounds_with_listeners) disconnect_all(state);
        if (state.entities.size() != 0 || state.slot_table.components().page_count != 0) {
            destroy_everything(state);
        } else if (!state.registry.resources.empty()) {
            remove_resource(state, *state.registry.resources.back()->type);
            --round;
        } else if (!state.listeners.empty()) {
            disconnect_all(state);
        } else if (state.weak_worlds != nullptr) {
            state.weak_worlds->cut();
            --round;
        } else {
            return;
        }
    }
}

}  // namespace

State::State(const WorldOptions& world_options, bool throws)
    : Matcher(world_options, throws),
      listeners(heap),
      watches(heap),
      pair_watches(heap),
      unsettled(*this),
      recipes(heap),
      modules(heap),
      selections(heap),
      births(heap),
      held_id_lists(heap),
      part_lists(heap),
      column_lists(heap),
      entity_lists(heap),
      maps(heap),
      compaction(heap) {
    // Made now, so that remove_all() need not allocate.
    selections.give_back(selections.take(*this));
}

State::~State() {
    // Before, while its snapshots still know it; and after, as a destructor may meet a library.
    leave_libraries(*this);
    tear_down(*this);
    leave_libraries(*this);
    for (Reader* reader : parked_readers) heap.destroy(reader);
    for (Recipe* recipe : recipes) heap.destroy(recipe);
    for (AppliedModule* module : modules) heap.destroy(module);
}

Storage* create_world(const WorldOptions& options, bool throws) {
    return Heap{options.allocator, {options.on_error, throws}}.make<State>(options, throws);
}

void destroy_world(Storage* storage) noexcept {
    if (storage != nullptr && !storage->vacant)
        Heap{storage->options.allocator}.destroy(&state_of(*storage));
}

Slot place_component(State& state, Entity id) {
    if (const Slot known = state.entities.find(id); known != none)
        return state.page(known).local ? settle_guest(state, id, known) : known;
    const Slot slot = state.slot_table.take(state.slot_table.components());
    Finally undo{[&] { state.slot_table.vacate(slot); }};
    Page& page = state.page(slot);
    if (state.loops != 0) page.provide(page.born, std::uint64_t{0});
    state.entities.issue_at(id, slot);
    undo.dismiss();
    page.handles[offset_of(slot)] = id;
    // A batch under way may have selected the slot's last holder.
    note_birth(state, page, offset_of(slot));
    return slot;
}

}  // namespace weft::detail
