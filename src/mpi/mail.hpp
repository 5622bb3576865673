#pragma once

// Bytes for any rank, carried there from neighbour to neighbour.

#include "mpi/regions.hpp"

namespace weft::detail::mpi {

/// What this rank has to send, by destination.
using Mail = std::map<int, ByteWriter>;

/// What an entry of an exchange's mail is about. Its entity follows.
enum class Topic : std::uint8_t { tree, descendant, ghost, ghost_changes, ghost_gone, event };

inline ByteWriter& begin_entry(Mail& mail, int to, Topic topic, Entity entity) {
    ByteWriter& out = mail[to];
    out.fixed(topic);
    out.entity(entity);
    return out;
}

struct Received {
    struct Parcel {
        int from;
        Bytes bytes;
    };
    /// By sender, whatever the order of their coming.
    std::vector<Parcel> parcels;
    /// Those that any rank gave.
    Signals signals = 0;
    /// What the parcels lie in.
    std::vector<Buffer> buffers;

    /// Calls `read(int from, ByteReader&)` until each parcel is used up.
    template <class Read> void for_each_entry(Read read) const {
        for (const Parcel& parcel : parcels) {
            for (ByteReader in{parcel.bytes}; !in.rest().empty();) read(parcel.from, in);
        }
    }
};

/// Collective, and throws as Team::agree() does. It takes one round for each border on the longest
/// way; without `route` it takes one, and sends straight to each rank.
Received deliver(Team& team, Mail mail, const Regions* route, Signals signals = 0);

}  // namespace weft::detail::mpi
