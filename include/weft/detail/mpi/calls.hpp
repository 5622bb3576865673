#pragma once

// What Partition's templates hand to the compiled library.

#include <filesystem>
#include <functional>
#include <memory>

// The target weft::mpi brings MPI's include path. Without it, the rest can still be parsed.
#if __has_include(<mpi.h>)
#include <mpi.h>
#endif

#include <weft/index.hpp>
#include <weft/io_options.hpp>

namespace weft {
class Coordinates;
struct PartitionBox;
struct PartitionOptions;
struct PartitionStats;
}  // namespace weft

namespace weft::detail::mpi {

#ifdef MPI_VERSION
using Communicator = MPI_Comm;
#else
using Communicator = struct LinkWithTheTargetWeftMpi*;
#endif

/// How to read and write a position.
struct PositionType {
    const TypeInfo* type;
    std::size_t dimensions;
    KeyReader reader;
    void (*place)(World& world, Entity entity, const double* at);
};

template <class T, auto... Members> void place(World& world, Entity entity, const double* at) {
    T value = world.read<T>(entity);
    ((value.*Members = static_cast<KeyOf<decltype(Members)>>(*at++)), ...);
    world.set(entity, std::move(value));
}

/// One rank's side of a partition.
class Rank;
struct RankDeleter {
    void operator()(Rank* rank) const noexcept;
};
using RankPointer = std::unique_ptr<Rank, RankDeleter>;

RankPointer join_partition(World& world, Communicator communicator, const PositionType& position,
                           const PartitionOptions& options);
/// An error if the partition was moved from.
Rank& rank_in(const RankPointer& pointer);

void run_exchange(Rank& rank);
void run_rebalance(Rank& rank, const std::function<double(Entity)>& weight);
void post_event(Rank& rank, Entity target, const TypeInfo& type, std::shared_ptr<void> event);
Result save_checkpoint(Rank& rank, const std::filesystem::path& folder, const SaveOptions& options);
Result load_checkpoint(Rank& rank, const std::filesystem::path& folder, const LoadOptions& options);

enum class Fold : std::uint8_t { sum, least, greatest };
void fold(Rank& rank, Fold how, std::span<std::int64_t> values);
void fold(Rank& rank, Fold how, std::span<std::uint64_t> values);
void fold(Rank& rank, Fold how, std::span<double> values);
/// The type in which a number is folded.
template <class T>
using Folded =
    std::conditional_t<std::is_floating_point_v<T>, double,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

std::uint64_t total_size(Rank& rank);
std::uint64_t total_checksum(Rank& rank);

int rank_number(const Rank& rank);
int rank_count(const Rank& rank);
PartitionBox box_of(const Rank& rank);
int rank_at(const Rank& rank, const Coordinates& point);
bool is_owner(const Rank& rank, Entity entity);
PartitionStats stats_of(const Rank& rank);
/// Stores the centre, and its images beyond the edges that wrap. Returns how many: at most 8.
std::size_t list_images(const Rank& rank, const Coordinates& centre, double radius,
                        Coordinates* images);

}  // namespace weft::detail::mpi
