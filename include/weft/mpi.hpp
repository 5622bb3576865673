#pragma once

// A world cut into regions, one for each rank of an MPI program. Needs the target weft::mpi.

#include <array>
#include <cstdint>
#include <vector>

// First, as it hides some macros of the host's from the core's headers.
#include <weft/weft.hpp>
// The rest of weft::mpi.
#include <weft/detail/mpi/calls.hpp>

namespace weft {

/// Marks a read-only copy of an entity that another rank owns.
///
/// Indexes and calls on one entity find it. Queries, systems and watches pass over it, unless they
/// name this tag. One that is here only because a pair leads to it has no components.
struct Ghost {};
WEFT_FIELDS(weft::Ghost);

/// A place in a partition's space: `{x, y}` or `{x, y, z}`.
class Coordinates {
public:
    /// The origin.
    constexpr Coordinates() = default;
    /// From a number for each axis. Without a third, that is 0.
    template <class... Numbers>
        requires((sizeof...(Numbers) == 2 || sizeof...(Numbers) == 3) &&
                 (std::is_arithmetic_v<Numbers> && ...))
    constexpr Coordinates(Numbers... numbers)  // NOLINT(google-explicit-constructor)
        : at_{static_cast<double>(numbers)...} {}

    /// The number for axis 0, 1 or 2.
    constexpr double operator[](std::size_t axis) const { return at_[axis]; }
    /// The same, for writing.
    constexpr double& operator[](std::size_t axis) { return at_[axis]; }
    /// Whether all three are equal.
    friend constexpr bool operator==(const Coordinates&, const Coordinates&) = default;

private:
    std::array<double, 3> at_{};
};

/// The space that a Partition cuts up. Every rank must give the same.
struct PartitionOptions {
    /// The lowest corner. What lies outside the two corners belongs to the nearest region.
    Coordinates min{};
    /// The highest corner.
    Coordinates max{};
    /// How far a rank sees beyond its region. No region is narrower.
    double halo = 0;
    /// For each axis, whether its two ends meet.
    std::array<bool, 3> wrap{};
    /// The components, tags and relations that ghosts need; all of them if empty. Ghosts always
    /// have the position, ChildOf and Disabled.
    std::vector<Entity> ghost_components{};
};

/// One rank's region.
struct PartitionBox {
    Coordinates min{};  ///< The lowest corner, which is inside.
    Coordinates max{};  ///< The highest corner, which is not.
};

/// What one rank holds, and what it has done since its Partition was made.
struct PartitionStats {
    std::size_t neighbours = 0;        ///< The ranks whose regions lie within the halo.
    std::size_t ghosts = 0;            ///< The entities here that have the tag Ghost.
    std::uint64_t messages_sent = 0;   ///< To single ranks; collective calls do not count.
    std::uint64_t bytes_sent = 0;      ///< In those messages.
    std::uint64_t entities_sent = 0;   ///< Those that have moved to another rank.
    std::uint64_t events_dropped = 0;  ///< Those whose entity it found to be dead.
};

/// Shares a world among ranks by position:
/// `Partition<&Position::x, &Position::y> region{world, MPI_COMM_WORLD, options}`.
///
/// Two or three members of one component give the coordinates. An entity that has it belongs to the
/// rank whose region it is in, with all its descendants. Any other stays where it was spawned.
///
/// Every rank must make the *collective* calls in the same order, outside loops and listeners, on a
/// thread that may call MPI. If one fails on any rank, it is the same error on all of them, and
/// each entity still has one owner. A rank that waits for others sleeps.
template <auto X, auto Y, auto... Z> class Partition {
    using Position = detail::ComponentOf<decltype(detail::checked_key(X))>;
    template <auto... Members> static constexpr bool all_fit() {
        if constexpr ((std::is_member_object_pointer_v<decltype(Members)> && ...)) {
            return ((std::is_same_v<detail::ComponentOf<decltype(Members)>, Position> &&
                     std::is_arithmetic_v<detail::KeyOf<decltype(Members)>>) &&
                    ...);
        } else {
            return false;
        }
    }
    static constexpr bool fits = sizeof...(Z) <= 1 && all_fit<X, Y, Z...>();
    static_assert(fits, "weft: a Partition takes two or three numeric members of one component.");

public:
    /// Cuts the space evenly, and gives the world a range of indexes of its own. Collective.
    ///
    /// Entities that the world has already must be on rank 0 alone, or the same on every rank. In
    /// that case each rank keeps those in its region, and a copy of all that have no position.
    Partition(World& world, detail::mpi::Communicator communicator, const PartitionOptions& options)
        : rank_(detail::mpi::join_partition(world, communicator, position_type(), options)) {}

    /// Moves the entities that have crossed a border or an edge that wraps, refreshes the ghosts
    /// and delivers events. Collective.
    ///
    /// It reads every position once. The rest of its time follows what lies near a border.
    void exchange() { run_exchange(self()); }
    /// Moves the borders so that the ranks own equally many entities, and exchanges. Collective.
    void rebalance() { run_rebalance(self(), {}); }
    /// The same, for equal sums of `weight(Entity)`, which is finite and not negative. It is asked
    /// about each entity that has a position and does not travel with an ancestor.
    void rebalance(const std::function<double(Entity)>& weight) { run_rebalance(self(), weight); }

    /// Sends an event to whichever rank owns the entity after the next exchange. Safe on any
    /// thread, and in any system.
    ///
    /// There it goes to each Inbox, and is emitted on the entity. Events arrive in the order of
    /// their types' names, their fields and their entities. One for a dead entity is dropped.
    template <class Event> void send(Entity entity, Event event) const {
        static_assert(detail::is_event<Event> && detail::is_described<Event> &&
                          std::is_default_constructible_v<Event>,
                      "weft: an event that goes to another rank needs WEFT_FIELDS, a default "
                      "constructor, and a move constructor that does not throw.");
        post_event(self(), entity, detail::type_info<Event>,
                   std::make_shared<Event>(std::move(event)));
    }

    /// Writes a checkpoint to a folder that all ranks can reach. The folder then holds the new one
    /// or the one before, whole, whatever happens meanwhile. Collective, with one result for all.
    Result save(const std::filesystem::path& folder, const SaveOptions& options = {}) {
        return save_checkpoint(self(), folder, options);
    }
    /// Replaces the contents of every rank's world with a checkpoint's, from any number of ranks,
    /// and exchanges. Bad data changes nothing. Limits apply to each rank. Collective.
    Result load(const std::filesystem::path& folder, const LoadOptions& options = {}) {
        return load_checkpoint(self(), folder, options);
    }

    /// The sum of every rank's number, as a 64-bit integer or a double. Collective.
    template <class T> [[nodiscard]] auto sum(T number) const {
        return folded(detail::mpi::Fold::sum, std::array{number})[0];
    }
    /// The same, for several numbers at once.
    template <class T, std::size_t N>
    [[nodiscard]] auto sum(const std::array<T, N>& numbers) const {
        return folded(detail::mpi::Fold::sum, numbers);
    }
    /// The least of every rank's number. Collective.
    template <class T> [[nodiscard]] T least(T number) const {
        return static_cast<T>(folded(detail::mpi::Fold::least, std::array{number})[0]);
    }
    /// The greatest of every rank's number. Collective.
    template <class T> [[nodiscard]] T greatest(T number) const {
        return static_cast<T>(folded(detail::mpi::Fold::greatest, std::array{number})[0]);
    }
    /// The number of entities on all ranks, without ghosts and local ones. Collective.
    [[nodiscard]] std::uint64_t size() const { return total_size(self()); }
    /// What weft::checksum() would give for one world with all of those, and with the resources of
    /// rank 0. It does not depend on who owns what. Collective.
    [[nodiscard]] std::uint64_t checksum() const { return total_checksum(self()); }

    /// This rank's number in the communicator.
    [[nodiscard]] int rank() const { return rank_number(self()); }
    /// How many ranks there are.
    [[nodiscard]] int ranks() const { return rank_count(self()); }
    /// This rank's region.
    [[nodiscard]] PartitionBox box() const { return box_of(self()); }
    /// The rank whose region has the point. An error unless that is finite.
    [[nodiscard]] int rank_at(const Coordinates& point) const {
        return detail::mpi::rank_at(self(), point);
    }
    /// Whether the entity is alive here, and no ghost.
    [[nodiscard]] bool owns(Entity entity) const { return is_owner(self(), entity); }
    /// This rank's counts.
    [[nodiscard]] PartitionStats stats() const { return stats_of(self()); }

    /// As SpatialIndex::within(), but it also looks across the edges that wrap. An error if the
    /// radius is more than the halo, beyond which a rank has no ghosts.
    template <class Callback>
    void within(const SpatialIndex<X, Y, Z...>& space, const Coordinates& centre, double radius,
                Callback&& callback) const {
        Coordinates images[8];
        for (const Coordinates& at :
             std::span{images, list_images(self(), centre, radius, images)}) {
            if constexpr (sizeof...(Z) == 0) {
                space.within({at[0], at[1]}, radius, callback);
            } else {
                space.within({at[0], at[1], at[2]}, radius, callback);
            }
        }
    }

private:
    static detail::mpi::PositionType position_type() {
        if constexpr (fits) {
            return {&detail::type_info<Position>,
                    2 + sizeof...(Z),
                    {.gather = detail::gather_points<Position, double, X, Y, Z...>},
                    detail::mpi::place<Position, X, Y, Z...>};
        }
        return {};
    }
    template <class T, std::size_t N>
    [[nodiscard]] auto folded(detail::mpi::Fold how, const std::array<T, N>& numbers) const {
        static_assert(std::is_arithmetic_v<T>, "weft: only numbers can be combined over ranks.");
        std::array<detail::mpi::Folded<T>, N> wide{};
        for (std::size_t i = 0; i < N; ++i)
            wide[i] = static_cast<detail::mpi::Folded<T>>(numbers[i]);
        fold(self(), how, std::span<detail::mpi::Folded<T>>{wide});
        return wide;
    }
    [[nodiscard]] detail::mpi::Rank& self() const { return rank_in(rank_); }

    detail::mpi::RankPointer rank_;
};

}  // namespace weft
