#pragma once

// An entity as it is sent: a list of facts, by rising key. A fact is a key and some bytes.
//
// The key of a component is twice its number in the catalogue, and its bytes are the value. After
// all of those comes one fact with the entity's pairs and entity tags, if it has any. In a list of
// changes, a key that is one higher says that the fact is gone.

#include "mpi/catalogue.hpp"

namespace weft::detail::mpi {

struct Fact {
    std::uint32_t key;
    Bytes bytes;

    static Fact read(ByteReader& in) { return {in.u32(), in.raw(in.number())}; }
    [[nodiscard]] bool is_gone() const { return key % 2 != 0; }
};

inline std::uint32_t links_key(const Catalogue& catalogue) {
    return static_cast<std::uint32_t>(catalogue.types().size() * 2);
}

/// It must not outlive the world.
class Packer {
public:
    /// `for_ghosts` is sorted, and empty for every id.
    Packer(const Site& site, Catalogue& catalogue, const std::vector<Entity>& for_ghosts)
        : site_(site), catalogue_(catalogue), for_ghosts_(for_ghosts), ids_(site.view) {}

    // Each result is good until the next call.

    /// All that an entity takes along when it moves.
    Bytes whole(Slot slot);
    /// What a ghost needs of it.
    Bytes ghost(Slot slot, bool is_root);

private:
    template <class Test> Bytes pack(Slot slot, Test is_wanted);
    void pack_link(const IdView& id);

    const Site& site_;
    Catalogue& catalogue_;
    const std::vector<Entity>& for_ghosts_;
    IdList ids_;
    std::vector<std::pair<std::uint32_t, const IdView*>> values_;
    ByteWriter links_;
    ByteWriter out_;
};

/// Appends the facts that turn one list into another.
void write_changes(ByteWriter& out, Bytes before, Bytes now);

}  // namespace weft::detail::mpi
