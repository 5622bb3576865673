#pragma once

// One rank's side of a partition. Its collective operations throw Failure, on every rank at once.

#include "mpi/event_post.hpp"
#include "mpi/halo.hpp"

namespace weft::detail::mpi {

/// Each is a bit of Signals, so that ranks which make different calls find out.
enum class Operation : std::uint8_t {
    found,
    exchange,
    rebalance,
    save,
    load,
    fold,
    count,
    checksum
};
const char* name_of(Operation operation);

class Rank : Pinned {
public:
    Rank(std::shared_ptr<Team> members, World& world, const PositionType& position,
         const PartitionOptions& options);
    ~Rank();

    /// Collective: the rest of the construction.
    void found();
    /// Begins a collective call, and returns the signals that any rank gave.
    Signals begin(Operation operation, Signals signals = 0);
    /// The same, for one that needs the ranks to agree on types, and on who is dead.
    void prepare(Operation operation);
    /// These follow prepare().
    void move_borders(const std::function<double(Entity)>& weight);
    void exchange(Operation operation);

    void set_regions(Cuts cuts);
    /// After a failure, nothing that was under way can be relied on.
    void distrust_copies() { is_unsure_ = true; }
    void require_idle(Operation operation) const;

    const std::shared_ptr<Team> owned_team;
    Team& team = *owned_team;
    Site site;
    const Space space;
    Regions regions;
    Catalogue catalogue{site};
    Homes homes{site, team};
    Copies copies{site, homes};
    EventPost events{site, catalogue};
    std::uint64_t entities_sent = 0;

private:
    struct Move;

    void require_same_options();
    void share_first_entities();
    [[nodiscard]] const Regions* route(Operation operation) const {
        return operation == Operation::exchange ? &regions : nullptr;
    }
    [[nodiscard]] Signals list_needs();
    void settle(Operation operation);
    void require_symmetry();
    /// The owner of an event's entity; `nobody` if it is dead; empty if only its home can tell.
    [[nodiscard]] std::optional<int> owner_of(Entity entity) const;
    void address_events(Operation operation, Mail& mail);
    void pack_emigrants(Move& move, Mail& mail);
    void move_entities(Move& move, const Received& received);
    void refresh_ghosts(Operation operation, const Move& move);

    /// Sorted.
    std::vector<Entity> ghost_components_;
    Halo halo_;
    ScopedConnection on_restore_;
    bool is_founded_ = false;
    /// Whether the homes must be told of every entity, as at first and after a restore.
    bool is_replaced_ = true;
    bool is_unsure_ = false;
    /// Whether the next exchange sends every ghost whole.
    bool resends_ = false;
    /// Whether prepare() has brought the homes up to date. Otherwise no event needs them.
    bool are_homes_current_ = false;
    std::uint32_t unsettled_exchanges_ = 0;
};

/// Refuses a world or options that no Rank can be made from.
void require_foundable(World& world, const PositionType& position, const PartitionOptions& options,
                       int ranks);

}  // namespace weft::detail::mpi
