// Restores edges, with their ids, so the indexes that hold those can be restored as any column is.

#include <cstring>

#include "snapshot/restoration.hpp"

namespace weft::detail {

void Restoration::plan_edges() {
    EdgePool& pool = state_.edges;
    const SavedEdges& saved = frame_.edges;
    same_links_ = baseline_.covers(pool.stamp) && baseline_.has(frame_[saved.pieces]) &&
                  saved.used == pool.used && !has_transient_pairs_ &&
                  frame_.left_out_pairs.empty() && frame_.local_pairs.empty();
    const std::size_t carried = plan_.carried_pairs.size();
    if (saved.used + carried > pool.count) pool.reserve(saved.used + carried - pool.count, false);
    if (std::any_of(plan_.carried_pairs.begin(), plan_.carried_pairs.end(),
                    [](const auto& pair) { return pair.value != nullptr; })) {
        pool.reserve(0, true);
    }
}

bool Restoration::keeps_pairs(const Column& relation) const {
    const SavedColumn* saved = plan_.bindings[relation.position].saved;
    return same_links_ && baseline_.covers(relation) &&
           (saved == nullptr || baseline_.has(frame_[saved->pair_values]));
}

void Restoration::plan_pairs(Column& relation, const RestorePlan::Binding& binding) {
    const SavedColumn saved = binding.saved != nullptr ? *binding.saved : SavedColumn{};
    plan_holders(*relation.outgoing, saved.outgoing, binding.carried_pairs);
    plan_holders(*relation.incoming, saved.incoming, binding.carried_pairs);
    relation.later_edges.reserve(saved.later_edges.size +
                                 (saved.traits.exclusive ? 0 : binding.carried_pairs));
    if (keeps_pairs(relation)) return;

    for_each_pair(state_, relation, false, [&](Column* home, EdgeId edge) {
        if (!is_transient_pair(relation, home))
            plan_.lost.push_back({home, state_.edges.value(edge)});
    });
    for (const Piece& piece : frame_[saved.pair_values]) {
        Column& home = column_for({piece.key, 1});
        std::size_t i = 0;
        for (const EdgeId edge : piece.chunk->keys(*home.type)) {
            state_.edges.open_values(edge / EdgePool::chunk_size);
            plan_.pair_values.push_back(
                {edge, stage_cell(home, piece.chunk->list_value(*home.type, i++))});
        }
    }
    // Other rings learn of the new values by this. If the restore fails it only costs them a copy.
    if (saved.pair_values.count != 0) relation.stamp = state_.slot_table.stamp;
}

void Restoration::commit_edges() noexcept {
    EdgePool& pool = state_.edges;
    const SavedEdges& saved = frame_.edges;
    if (!same_links_) {
        for (const Piece& piece : frame_[saved.pieces]) {
            if (void** values = pool.values[piece.key])
                std::fill_n(values, EdgePool::chunk_size, nullptr);
            if (baseline_.covers(pool.chunk_stamps[piece.key]) && baseline_.has(piece)) continue;
            std::memcpy(pool.chunks[piece.key], piece.chunk->data(), piece.chunk->count);
            pool.chunk_stamps[piece.key] = state_.slot_table.stamp;
        }
        for (std::size_t i = 0; i < plan_.bindings.size(); ++i) {
            const SavedColumn* column = plan_.bindings[i].saved;
            if (Column* sources = state_.registry.columns[i]->outgoing)
                sources->stamp = state_.slot_table.stamp;
            load_map(state_.registry.columns[i]->later_edges,
                     column != nullptr ? column->later_edges : SavedMap{});
        }
        pool.stamp = state_.slot_table.stamp;
    }
    pool.free = saved.free;
    pool.used = saved.used;
    pool.count = saved.count;
    pool.serial = saved.serial;
    for (const RestorePlan::PairValue pair : plan_.pair_values)
        pool.values[pair.edge / EdgePool::chunk_size][pair.edge % EdgePool::chunk_size] =
            pair.value;
}

}  // namespace weft::detail
