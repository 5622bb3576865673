#pragma once

// Finds the objects that belong to a world but that the user holds.

#include <vector>

#include "schedule/scheduler.hpp"
#include "snapshot/archive.hpp"

namespace weft::detail {

template <class T> std::vector<T*> parts_of(const Storage& world, WeakWorld::Kind kind) {
    std::vector<T*> found;
    for (const WeakWorld* tie = world.weak_worlds; tie != nullptr; tie = tie->next()) {
        if (tie->kind() == kind) found.push_back(static_cast<T*>(tie->object()));
    }
    return found;
}

/// Those of its snapshots and histories.
inline std::vector<Archive*> archives_of(const Storage& world) {
    return parts_of<Archive>(world, WeakWorld::Kind::archive);
}
inline std::vector<Scheduler*> schedulers_of(const Storage& world) {
    return parts_of<Scheduler>(world, WeakWorld::Kind::scheduler);
}
inline std::vector<CommandBuffer*> buffers_of(const Storage& world) {
    return parts_of<CommandBuffer>(world, WeakWorld::Kind::commands);
}

/// Calls `visit(const Piece&)` for each piece of a frame that has values of the component.
template <class Visit> void for_each_saved_piece(const Frame& frame, Entity id, Visit visit) {
    const SavedColumn* own = frame.find(id);
    if (own == nullptr) return;
    for (const Piece& piece : frame[own->holders]) visit(piece);
    const auto visit_keyed = [&](Range range) {
        for (const Piece& piece : frame[range]) {
            if (piece.key == id.index()) visit(piece);
        }
    };
    for (const SavedColumn& relation : frame.columns) visit_keyed(relation.pair_values);
    visit_keyed(frame.resources);
}

}  // namespace weft::detail
