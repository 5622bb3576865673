#pragma once

#include "plugin/type_change.hpp"
#include "snapshot/archive.hpp"

namespace weft::detail {

/// The world as it was before a module ran. Unlike a Snapshot it takes any world: a value that
/// cannot be copied stays with its entity, as a transient one does. Events are not copied either,
/// as a module can only add to them.
class Checkpoint : Pinned {
public:
    Checkpoint(State& state, std::span<const TypeChange> changes);
    void restore();

private:
    template <class Action> void with_own_rules(Action action);

    State& state_;
    Archive archive_;
    /// Whether each column of a type is transient to the user, and to the checkpoint.
    struct Transience {
        Column* column;
        bool own;
        bool captured;
    };
    std::vector<Transience> transience_;
    std::vector<std::size_t> event_counts_;
};

}  // namespace weft::detail
