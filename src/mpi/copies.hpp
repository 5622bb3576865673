#pragma once

// The entities of this world that have the tag Ghost.
//
// One that a neighbour keeps up to date has that rank as its provider. One without a provider is
// destroyed at the end of an exchange; or, if a pair leads to it, emptied and kept as a *stub*. An
// entity that changes hands is a copy on both ranks until all have agreed that the move stands.

#include "mpi/homes.hpp"

namespace weft::detail::mpi {

class Copies : Pinned {
public:
    Copies(Site& site, Homes& homes) : site_(site), homes_(homes) {}

    [[nodiscard]] std::size_t size() const { return copies_.size(); }
    [[nodiscard]] int provider_of(Entity entity) const;
    /// Those that an entity of this rank's has as a target, a tag or a relation, in order.
    [[nodiscard]] std::vector<Entity> list_needed() const;

    /// Refuses a copy that the program has made, changed or destroyed.
    void require_untouched();
    /// Refuses an entity of this rank's whose tree is another's.
    void require_no_adoptions() const;
    /// The sum over all ranks is 0 if each of the relation's pairs is known at both its ends.
    [[nodiscard]] std::uint64_t imbalance(ColumnView symmetric) const;

    /// Takes the world's word for what the copies are, after a failure or a restore.
    void recover();
    void forget_providers();

    /// Makes a copy, if need be, by calling `spawn()`, which gives it the tag.
    void open(Entity entity, const std::function<void()>& spawn);
    /// Makes a stub, unless the entity is here. False if it is dead.
    bool ensure(Entity entity);
    void provide(Entity entity, int provider);
    void withdraw(Entity entity, int provider);
    /// Makes a copy of an entity of this rank's; and the reverse, which needs no memory.
    void demote(Entity entity);
    void promote(Entity entity);
    /// Destroys the copy of a dead entity, and whatever of this rank's dies with it.
    void bury(Entity entity);

    /// Ends an exchange. `empty(Entity)` removes what a copy holds.
    void tidy(const std::function<void(Entity)>& empty);

private:
    struct Copy {
        int provider = nobody;
        bool is_stub = false;
        /// Whether the fingerprint is up to date.
        bool is_sealed = false;
        std::pair<std::uint64_t, std::size_t> fingerprint{};
    };

    [[nodiscard]] std::vector<ColumnView> relations() const;
    /// Whether an entity that passes `test(Slot)` needs this one for an id of the simulation.
    template <class Test>
    bool is_named(Entity entity, const std::vector<ColumnView>& relations, Test test) const;
    void destroy(Entity entity, const std::vector<ColumnView>& relations, bool cascades);

    Site& site_;
    Homes& homes_;
    std::unordered_map<Entity, Copy> copies_;
};

}  // namespace weft::detail::mpi
