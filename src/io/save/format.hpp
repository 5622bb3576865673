#pragma once

// The payload of a binary save. docs/formats.md gives its layout.

#include "io/loader.hpp"
#include "io/type_list.hpp"

namespace weft::detail::io {

struct Payload {
    ByteWriter bytes;
    /// The lowest version of the format that can hold it.
    std::uint16_t version;
};

Payload write_save(WorldView world, Result& result);
void read_save(Bytes payload, Loader& loader);

// The part that decides the next handles.

/// Returns the lowest version of the format that has what it wrote.
std::uint16_t write_handles(ByteWriter& out, WorldView world);
Handles read_handles(Parser& parser);

// The part that says which entity sits in which slot, and where the next will go.

void write_placement(Writer& out, const Contents& contents);
/// The slots of the components that a save lists as entities.
using TypeSlots = std::unordered_map<Slot, SavedType*>;
/// Creates the entities. The slot of a component that the world lacks stays free.
TypeSlots read_placement(Parser& parser, Loader& loader);
/// Reads one of a rising list of slots. `after` is the one before it, or `none`.
Slot read_slot(Parser& parser, Slot after = none);

// The part that holds what is yet to be seen: named change filters, events and clocks.

void write_pending(Writer& out, const Contents& contents, Result& result);
void read_pending(Parser& parser, Loader& loader);
/// The clocks alone, as a checkpoint holds them.
void write_clocks(Writer& out, std::span<const PendingTime> times);
void read_clocks(ByteReader& in, Loader& loader);

// The part that lets saved parts find their targets again. Only a world with anchors has it.

/// Returns the lowest version of the format that has what it wrote.
std::uint16_t write_anchors(ByteWriter& out, WorldView world);
void read_anchors(ByteReader& in, Loader& loader);

}  // namespace weft::detail::io
