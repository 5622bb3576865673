// The entry points. Each turns a Failure into the world's kind of error.

#include <weft/mpi.hpp>

#include "base/reals.hpp"
#include "io/contents.hpp"
#include "mpi/checkpoint.hpp"

namespace weft::detail::mpi {
namespace {

// Anything but a Failure has come from outside Team::attempt(), where the others cannot be told.
template <class Work> auto together(Team& team, Work work) {
    try {
        return work();
    } catch (const Failure&) {
        throw;
    } catch (const std::exception& error) {
        team.abort(error.what());
    }
}

[[noreturn]] void report(WorldView world, Operation operation, const Failure& failure) {
    world.fail(failure.code, std::string{name_of(operation)} + "(): " + failure.message);
}

template <class Work> auto collectively(Rank& rank, Operation operation, Work work) {
    try {
        return together(rank.team, work);
    } catch (const Failure& failure) {
        rank.distrust_copies();
        report(rank.site.view, operation, failure);
    }
}

template <class T> void fold_numbers(Rank& rank, Fold how, std::span<T> values) {
    collectively(rank, Operation::fold, [&] {
        // Both a number and its complement, so that a difference shows as a bit that is in both.
        const std::uint64_t form = (values.size() * 9 + static_cast<std::size_t>(how) * 3 +
                                    (std::is_floating_point_v<T> ? 2 : std::is_signed_v<T>)) &
                                   0xFFFFFFU;
        const Signals all = rank.begin(Operation::fold, form << 8U | (~form & 0xFFFFFFU) << 32U);
        if ((all >> 8U & all >> 32U & 0xFFFFFFU) != 0) {
            mistake(ErrorCode::invalid_argument,
                    "the ranks are combining different kinds of numbers, or in different ways. "
                    "Make the same calls on every rank.");
        }
        rank.team.combine(how, values);
    });
}

// Whether this rank speaks for an entity or a component.
bool counts_here(const Rank& rank, Entity entity) {
    return rank.team.rank() == 0 ? is_component_id(entity) || rank.site.owns(entity)
                                 : rank.site.owns_alone(entity);
}

}  // namespace

void RankDeleter::operator()(Rank* rank) const noexcept { delete rank; }

RankPointer join_partition(World& world, Communicator communicator, const PositionType& position,
                           const PartitionOptions& options) {
    const WorldView view{world};
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started == 0 || ended != 0 || communicator == MPI_COMM_NULL) {
        view.fail(ErrorCode::invalid_argument,
                  "A Partition needs a communicator, between MPI_Init() and MPI_Finalize().");
    }
    auto team = std::make_shared<Team>(communicator);
    try {
        return together(*team, [&] {
            RankPointer rank;
            team->attempt([&] {
                require_foundable(world, position, options, team->size());
                rank.reset(new Rank{team, world, position, options});
            });
            team->agree();
            rank->found();
            return rank;
        });
    } catch (const Failure& failure) {
        report(view, Operation::found, failure);
    }
}

Rank& rank_in(const RankPointer& pointer) {
    if (pointer != nullptr && pointer->site.exists()) return *pointer;
    fail({}, ErrorCode::invalid_argument,
         "This Partition was moved from, or its world has been destroyed or assigned to. Make a "
         "new one.");
}

void run_exchange(Rank& rank) {
    collectively(rank, Operation::exchange, [&] {
        rank.prepare(Operation::exchange);
        rank.exchange(Operation::exchange);
    });
}

void run_rebalance(Rank& rank, const std::function<double(Entity)>& weight) {
    collectively(rank, Operation::rebalance, [&] {
        rank.prepare(Operation::rebalance);
        rank.move_borders(weight);
        rank.exchange(Operation::rebalance);
    });
}

void post_event(Rank& rank, Entity target, const TypeInfo& type, std::shared_ptr<void> event) {
    rank.events.post({target, &type, std::move(event)});
}

Result save_checkpoint(Rank& rank, const std::filesystem::path& folder,
                       const SaveOptions& options) {
    return collectively(rank, Operation::save,
                        [&] { return write_checkpoint(rank, folder, options); });
}

Result load_checkpoint(Rank& rank, const std::filesystem::path& folder,
                       const LoadOptions& options) {
    return collectively(rank, Operation::load,
                        [&] { return read_checkpoint(rank, folder, options); });
}

void fold(Rank& rank, Fold how, std::span<std::int64_t> values) { fold_numbers(rank, how, values); }
void fold(Rank& rank, Fold how, std::span<std::uint64_t> values) {
    fold_numbers(rank, how, values);
}
void fold(Rank& rank, Fold how, std::span<double> values) { fold_numbers(rank, how, values); }

std::uint64_t total_size(Rank& rank) {
    return collectively(rank, Operation::count, [&] {
        std::uint64_t count = 0;
        rank.site.view.for_each_entity([&](Slot slot, Entity entity) {
            const bool is_others = rank.site.ghosts.has(slot) ||
                                   (rank.team.rank() != 0 && rank.site.is_common(entity));
            count += is_others ? 0U : 1U;
        });
        rank.begin(Operation::count);
        return rank.team.combined(Fold::sum, count);
    });
}

// A world's checksum is a sum over its facts, and each fact is one rank's.
std::uint64_t total_checksum(Rank& rank) {
    return collectively(rank, Operation::checksum, [&] {
        std::uint64_t own = 0;
        rank.team.attempt([&] {
            io::Scope scope;
            scope.only = [&](Entity entity) { return counts_here(rank, entity); };
            io::Contents contents{rank.site.view, std::move(scope)};
            if (rank.team.rank() != 0) contents.resources.clear();
            own = io::checksum_of(contents);
        });
        rank.begin(Operation::checksum);
        return rank.team.combined(Fold::sum, own);
    });
}

int rank_number(const Rank& rank) { return rank.team.rank(); }
int rank_count(const Rank& rank) { return rank.team.size(); }
PartitionBox box_of(const Rank& rank) { return rank.regions.box(rank.team.rank()); }
bool is_owner(const Rank& rank, Entity entity) { return rank.site.owns(entity); }

int rank_at(const Rank& rank, const Coordinates& point) {
    if (rank.space.is_finite(point)) return rank.regions.owner(rank.space.wrapped(point));
    rank.site.view.fail(ErrorCode::invalid_argument,
                        "rank_at() was given " + spell(point, rank.space.dimensions) +
                            ", which is in no region. Give it finite numbers.");
}

PartitionStats stats_of(const Rank& rank) {
    return {rank.regions.neighbours().size(),
            rank.copies.size(),
            rank.team.messages_sent,
            rank.team.bytes_sent,
            rank.entities_sent,
            rank.events.dropped};
}

std::size_t list_images(const Rank& rank, const Coordinates& centre, double radius,
                        Coordinates* images) {
    const Space& space = rank.space;
    // A float's 0.1 is a little more than a double's.
    if (radius > space.halo * 1.000001) {
        rank.site.view.fail(ErrorCode::invalid_argument,
                            "within() was given the radius " + real_text(radius) +
                                ", but ghosts reach only as far as the halo of " +
                                real_text(space.halo) + ". Widen the halo.");
    }
    images[0] = space.wrapped(centre);
    std::size_t count = 1;
    for (std::size_t d = 0; d < space.dimensions; ++d) {
        if (!space.wrap[d]) continue;
        const double above = images[0][d] - space.bounds.min[d];
        const double below = space.bounds.max[d] - images[0][d];
        if (!(std::min(above, below) <= space.reach)) continue;
        for (std::size_t i = 0; i < count; ++i) {
            images[count + i] = images[i];
            images[count + i][d] += (above < below ? 1 : -1) * width(space.bounds, d);
        }
        count *= 2;
    }
    return count;
}

}  // namespace weft::detail::mpi
