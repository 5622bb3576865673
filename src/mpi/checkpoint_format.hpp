#pragma once

// The payloads of a checkpoint's files, as docs/partitions.md describes them. Nothing here calls
// MPI.

#include "io/loader.hpp"
#include "mpi/event_post.hpp"

namespace weft::detail::mpi {

inline constexpr std::uint32_t checkpoint_version = 1;

struct Manifest {
    /// The number in the name of the folder that has the parts.
    std::uint64_t serial = 0;
    std::size_t dimensions = 2;
    PartitionBox bounds;
    Cuts cuts;
    /// The last eight bytes of each part's file: the common one, and then each rank's.
    std::uint64_t common = 0;
    std::vector<std::vector<std::uint64_t>> parts;

    [[nodiscard]] ByteWriter write() const;
    static Manifest read(Bytes payload);
};

struct PartContents {
    /// Entities, and in the common part also the components that hold something.
    std::span<const Slot> slots{};
    /// The last handles of indexes that have been used.
    std::span<const Entity> issued{};
    std::span<const PostedEvent> events{};
    /// Whether it has the resources and the clocks.
    bool is_common = false;
};
ByteWriter write_part(const io::Contents& contents, const PartContents& part);

/// What parts hold besides a world.
struct PartExtras {
    std::vector<Entity> common;
    std::vector<Entity> issued;
    std::vector<PostedEvent> events;
};
/// Stages the parts, of which the first is the common one, in a world that knows Ghost. An entity
/// that they name and do not hold becomes a stub.
PartExtras read_parts(std::span<const Bytes> payloads, const Handles& range, io::Loader& loader);

}  // namespace weft::detail::mpi
