// A frame has nothing of transient ids. What the world holds of them stays with the entities that
// the frame has too, wherever it places them, and is destroyed otherwise.

#include "snapshot/restoration.hpp"
#include "storage/values.hpp"

namespace weft::detail {
namespace {

bool is_immovable(const Column& column) {
    return column.is_paged() && column.type->relocate == nullptr;
}

// Whether the frame has given an end of an exclusive pair another partner.
bool is_displaced(const RestorePlan::CarriedPair& pair) {
    const Column& relation = *pair.relation;
    if (!relation.traits.exclusive) return false;
    const Outgoing* back = relation.traits.symmetric ? outgoing_of(relation, pair.target) : nullptr;
    return outgoing_of(relation, pair.source) != nullptr ||
           (back != nullptr && back->target != pair.source);
}

}  // namespace

void Restoration::plan_unsaved_holders(Column& column) {
    const bool transient = plan_.bindings[column.position].transient;
    if (!transient && state_.entities.local_alive == 0) return;
    const bool id_survives = stays_for_locals(column);
    if (!transient && id_survives) return;
    const std::size_t first = plan_.moves.size();
    for (auto page = column.next_page(0); page != none; page = column.next_page(page + 1)) {
        if (state_.slot_table.pages[page]->local ? id_survives : !transient) continue;
        Block* parking = nullptr;
        for_each_holder(column, page, [&](Slot from) {
            RestorePlan::Move move{&column, from, none, nullptr};
            if (id_survives) move.to = kept_slot(state_.handle(from));
            if (move.to == from) return;
            if (is_immovable(column)) {
                move.to = none;
                plan_.holds.push_back({});
            } else if (column.is_paged()) {
                if (parking == nullptr) parking = &stage_block(column);
                move.parked = parking;
            } else if (column.is_sparse()) {
                move.parked = column.value(from);
                if (move.to == none) plan_.lost.push_back({&column, move.parked});
            }
            plan_.moves.push_back(move);
        });
    }
    for (std::size_t i = first; i < plan_.moves.size(); ++i) {
        const Slot to = plan_.moves[i].to;
        if (to == none) continue;
        if (column.rare) column.promote();
        pin(column, page_of(to));
    }
}

bool Restoration::is_transient_pair(const Column& relation, const Column* home) const {
    return plan_.bindings[relation.position].transient ||
           (home != nullptr && plan_.bindings[home->position].transient);
}

void Restoration::plan_transient_pairs(Column& relation) {
    const RestorePlan::Binding& binding = plan_.bindings[relation.position];
    // A pair that is transient only by its value could collide with one of the frame's.
    const Traits traits = binding.saved != nullptr ? binding.saved->traits : relation.traits;
    const bool carries = survives(relation) && (binding.transient || !traits.exclusive) &&
                         (!traits.exclusive || relation.later_edges.empty()) &&
                         (!traits.symmetric || relation.traits.symmetric);
    const std::size_t first = plan_.carried_pairs.size();
    for_each_pair(state_, relation, binding.transient, [&](Column* home, EdgeId id) {
        if (!is_transient_pair(relation, home)) return;
        has_transient_pairs_ = true;
        const Edge& edge = state_.edges[id];
        const Slot source = saved_slot(state_.handle(edge.source()));
        const Slot target = saved_slot(state_.handle(edge.target()));
        const RestorePlan::CarriedPair pair{
            &relation, source, target, edge.serial, state_.edges.value(id), home};
        if (carries && pair.source != none && pair.target != none) {
            plan_.carried_pairs.push_back(pair);
        } else if (home != nullptr) {
            plan_.lost.push_back({home, pair.value});
        }
    });
    pin_carried_pairs(relation, first);
}

void Restoration::pin_carried_pairs(Column& relation, std::size_t first) {
    plan_.bindings[relation.position].carried_pairs +=
        static_cast<std::uint32_t>(plan_.carried_pairs.size() - first);
    std::uint32_t pinned[2] = {none, none};
    for (std::size_t i = first; i < plan_.carried_pairs.size(); ++i) {
        for (Column* index : {relation.outgoing, relation.incoming}) {
            if (index->rare) index->promote();
        }
        const std::uint32_t source = page_of(plan_.carried_pairs[i].source);
        const std::uint32_t target = page_of(plan_.carried_pairs[i].target);
        if (std::exchange(pinned[Side::source], source) != source) pin(*relation.outgoing, source);
        if (std::exchange(pinned[Side::target], target) != target) pin(*relation.incoming, target);
    }
}

void Restoration::lift_transients() noexcept {
    OpenChange* hold = plan_.holds.begin();
    for (const RestorePlan::Move& move : plan_.moves) {
        Column& column = *move.column;
        if (is_immovable(column)) {
            open_change(state_, *hold, OpenChange::Kind::reading, &column, move.from, none);
            erase_in_scope(state_, *hold++);
            continue;
        }
        if (column.is_paged()) {
            auto& parking = *static_cast<Block*>(move.parked);
            const std::uint32_t offset = offset_of(move.from);
            relocate_in_blocks(*column.block(page_of(move.from)), offset, parking, offset);
            parking.set(offset);
        }
        column.erase(move.from);
    }
}

void Restoration::land_transients() noexcept {
    for (const RestorePlan::Move& move : plan_.moves) {
        if (move.to == none) continue;
        Column& column = *move.column;
        if (column.is_paged()) {
            auto& parking = *static_cast<Block*>(move.parked);
            relocate_in_blocks(parking, offset_of(move.from), *column.block(page_of(move.to)),
                               offset_of(move.to));
            parking.clear(offset_of(move.from));
        }
        column.insert(move.to, move.parked);
    }

    for (const LeftOutPair pair : frame_.left_out_pairs)
        unlink(state_, column_for(pair.relation), pair.edge);
    drop_local_remnants();
    std::sort(plan_.carried_pairs.begin(), plan_.carried_pairs.end(),
              [](const auto& a, const auto& b) { return a.serial < b.serial; });
    for (const RestorePlan::CarriedPair& pair : plan_.carried_pairs) {
        if (!is_displaced(pair)) {
            link(state_, *pair.relation, pair.source, pair.target, pair.value);
        } else if (pair.home != nullptr) {
            plan_.lost.push_reserved({pair.home, pair.value});
        }
    }
}

}  // namespace weft::detail
