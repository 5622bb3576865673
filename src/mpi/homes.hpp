#pragma once

// Each index has a home: the rank that may issue it. While an entity lives on another rank, its
// home keeps the index from being reused, and can tell where it is and whether it has died.
//
// Owners report arrivals and deaths to the homes only when some rank needs to know, and otherwise
// now and then.

#include <set>

#include "mpi/mail.hpp"
#include "mpi/site.hpp"

namespace weft::detail::mpi {

/// On each entity whose home is another rank, so that its death is noticed. It is transient.
struct Immigrant {};

class Homes : Pinned {
public:
    Homes(Site& site, Team& team);

    [[nodiscard]] int home_of(Entity entity) const;
    /// The indexes that this rank issues: from the first up to, but not including, the second.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> range() const;
    /// Whether this rank can tell by itself that an entity is dead.
    [[nodiscard]] bool knows_dead(Entity entity) const;
    /// For an entity of this home, after settle(): its owner, or `nobody`.
    [[nodiscard]] int owner_of(Entity entity) const;
    /// The last handle of each index of this home that no entity of this rank has.
    [[nodiscard]] std::vector<Entity> list_issued() const;

    /// Does all that can fail about so many calls of the next two.
    void expect(std::size_t leaving, std::span<const Entity> arriving);
    void note_departure(Entity entity, int to);
    void note_arrival(Entity entity);
    /// After a copy has been destroyed, or could not be made.
    void vacate(Entity entity);
    /// Takes back the indexes of copies that the program has destroyed.
    void withhold_all();
    /// Makes an index free, unless its entity has been reported alive.
    void release_unless_alive(Entity last);

    /// Takes in what the world has said since the last call.
    void note_deaths();
    /// Forgets all that it knows, and has every entity reported by the next settle().
    void start_afresh();
    /// Has the next settle() ask again about each entity that it is given.
    void forget_watches() { watching_.clear(); }
    [[nodiscard]] bool is_watching() const { return !watching_.empty(); }

    /// Collective. Brings every home up to date. `needed` lists, in order, the entities of other
    /// ranks whose deaths this one must hear of. Returns those that have died, and whether any rank
    /// has been told of one.
    std::pair<std::vector<Entity>, bool> settle(const std::vector<Entity>& needed,
                                                const Regions* route);

private:
    enum class News : std::uint8_t { arrived, died, watch, unwatch };

    [[nodiscard]] bool is_home(Entity entity) const { return home_of(entity) == team_.rank(); }
    [[nodiscard]] bool is_away(Entity entity) const;
    void report(const std::vector<Entity>& needed, Mail& mail);
    void hear(int from, News news, Entity entity);
    void announce_deaths(Mail& mail);

    Site& site_;
    Team& team_;
    std::uint32_t indexes_per_rank_;
    Heap heap_;
    /// By index: the generation, and above it the owner as last reported.
    HashMap away_{heap_};
    std::set<std::pair<Entity, int>> watchers_;
    bool is_afresh_ = false;

    std::vector<Entity> arrivals_;
    std::unordered_set<Entity> deaths_;
    /// Those that have lost their Immigrant, by death or by World::clear().
    std::vector<Entity> untagged_;
    std::vector<Entity> watching_;
    ScopedConnection listener_;
};

}  // namespace weft::detail::mpi
