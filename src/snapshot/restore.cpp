// The order of a restore's stages.

#include "mutation/listener.hpp"
#include "schedule/restore_hooks.hpp"
#include "snapshot/anchors.hpp"
#include "snapshot/restoration.hpp"

namespace weft::detail {
namespace {

RestorePlan& plan_of(State& state) {
    if (state.restore_plan.object() == nullptr) {
        state.restore_plan = WeakWorld{&state, state.heap.make<RestorePlan>(state.heap),
                                       [](Storage& world, void* plan) noexcept {
                                           world.heap.destroy(static_cast<RestorePlan*>(plan));
                                       }};
    }
    return *static_cast<RestorePlan*>(state.restore_plan.object());
}

void destroy_whole(const TypeInfo& type, void* value) {
    if (type.destroy != nullptr) type.destroy(type, value);
}

// Other archives may hold frames from after this one, so only its own stay part of the past.
void start_branch(State& state, const Archive& archive, const Frame& frame) noexcept {
    const bool of_own_past = archive.is_of(state) && frame.branch == state.branch;
    for (Frame* held : archive.frames) {
        if (of_own_past && held->branch == state.branch) ++held->branch;
    }
    ++state.branch;
    if (auto* log = find_hidden_resource<AnchorLog>(state)) log->review(state, of_own_past);
}

}  // namespace

Restoration::Restoration(State& state, const Archive& archive, const Frame& frame,
                         const Baseline& baseline, const char* operation)
    : state_(state),
      plan_(plan_of(state)),
      frame_(frame),
      baseline_(baseline),
      operation_(operation),
      own_(archive.is_of(state)),
      busy_(state) {}

void Restoration::plan() {
    plan_entities();
    plan_pages();
    bind_columns();
    bind_groups();
    const std::size_t count = plan_.bindings.size();
    for (std::size_t i = 0; i < count && own_ && has_transients_; ++i)
        plan_transient_pairs(*state_.registry.columns[i]);
    for (std::size_t i = 0; i < count && state_.entities.local_alive != 0; ++i)
        plan_local_pairs(*state_.registry.columns[i]);
    plan_edges();
    for (std::size_t i = 0; i < count; ++i) {
        Column& column = *state_.registry.columns[i];
        const RestorePlan::Binding& binding = plan_.bindings[i];
        plan_unsaved_holders(column);
        if (!binding.transient)
            plan_holders(column, binding.saved != nullptr ? binding.saved->holders : Range{}, 0);
        if (column.outgoing != nullptr) plan_pairs(column, binding);
    }
    plan_.timeline.assign(frame_.timeline, state_, [&](const TypeInfo& type) -> const TypeInfo& {
        const auto* saved = std::ranges::find(frame_.columns, &type, &SavedColumn::type);
        return *plan_.columns[static_cast<std::size_t>(saved - frame_.columns.begin())]->type;
    });
    plan_.timeline.keep_promises(state_.timeline);
    plan_resources();
    plan_watches();
    plan_reports();
    // A carried pair may find its place taken.
    plan_.lost.reserve(plan_.lost.size() +
                       static_cast<std::size_t>(std::ranges::count_if(
                           plan_.carried_pairs, [](auto& pair) { return pair.home != nullptr; })));
}

std::uint64_t Restoration::commit() noexcept {
    committed_ = true;
    lift_transients();
    commit_entities();
    commit_pages();
    commit_holders();
    commit_edges();
    commit_ids();
    // From here on the world differs from the frame, by what that left out.
    const std::uint64_t settled = state_.slot_table.stamp++;
    commit_guests();
    land_transients();
    refresh_local_prefabs();
    commit_resources();
    state_.timeline.swap(plan_.timeline);
    state_.changed();
    if (!same_links_ || has_transient_pairs_) state_.backward_version = ++state_.tree_version;
    commit_readers();
    commit_reports();
    return settled;
}

void Restoration::destroy_leftovers() noexcept {
    while (!plan_.holds.empty()) {
        if (committed_) close_change(state_, plan_.holds.back());
        plan_.holds.pop_back();
    }
    for (Block* block : plan_.blocks) {
        Column& column = *block->column;
        destroy_page_values(*column.type, block->words, column.values(*block));
        column.return_block(*block);
    }
    for (const RestorePlan::Cell cell : committed_ ? plan_.lost : plan_.made) {
        destroy_whole(*cell.home->type, cell.value);
        cell.home->pool.give_back(cell.value);
    }
    for (const RestorePlan::Resource& resource : plan_.resources) {
        const TypeInfo& type = *resource.column->type;
        if (resource.transit != nullptr) resource.column->pool.give_back(resource.transit);
        if (resource.allocated == nullptr) continue;
        destroy_whole(type, resource.allocated);
        state_.heap.deallocate(resource.allocated, std::max<std::size_t>(type.size, 1),
                               type.alignment);
    }
    drop_events(plan_.timeline);
}

Restoration::~Restoration() {
    for (const RestorePlan::Place place : plan_.pinned_blocks) {
        Block& block = *place.column->block(place.page);
        --block.pins;
        place.column->close_block(block);
    }
    for (Column* column : plan_.pinned_columns) {
        // As when it is recycled. The paths that skip Registry::open() take only dense columns.
        if (column->empty() && !state_.alive(column->id)) column->rare = true;
        --column->pins;
        state_.registry.release_if_unused(*column);
    }
    if (committed_) {
        commit_watches();
    } else {
        for (const RestorePlan::Guest guest : plan_.guests) state_.slot_table.vacate(guest.slot);
        plan_.bequests.clear();
    }
    destroy_leftovers();
    [](auto&... lists) { (lists.clear(), ...); }(
        plan_.columns, plan_.groups, plan_.bindings, plan_.pinned_columns, plan_.pinned_blocks,
        plan_.steps, plan_.blocks, plan_.made, plan_.lost, plan_.pair_values, plan_.resources,
        plan_.moves, plan_.carried_pairs, plan_.guests, plan_.replaced_pages, plan_.kept_sets,
        plan_.marks, plan_.departures, plan_.old_pairs, plan_.pair_reports);
}

std::uint64_t restore_frame(State& state, const Archive& archive, const Frame& frame,
                            const Baseline& baseline, const char* operation) {
    require_idle(state, operation);
    archive.require_settled(state, operation);
    Restoration restoration{state, archive, frame, baseline, operation};
    // Copy and move constructors must not change the world. Destructors, which come later, may.
    const StructureLock lock{state};
    restoration.plan();
    before_restore(state, archive.is_of(state));
    const std::uint64_t settled = restoration.commit();
    start_branch(state, archive, frame);
    return settled;
}

void announce_restore(State& state) {
    FirstException thrown;
    report_to_watches(state, thrown);
    if (state.restore_plan.object() != nullptr) plan_of(state).bequests.hand_over(state, thrown);
    thrown.run([&] { after_restore(state); });
    emit(state, state.on_restore, {}, {}, nullptr, thrown);
    thrown.rethrow();
}

}  // namespace weft::detail
