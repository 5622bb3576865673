#pragma once

// Makes the copies in a world follow the facts that other ranks have packed.

#include "mpi/copies.hpp"
#include "mpi/packing.hpp"

namespace weft::detail::mpi {

/// It must not outlive the world.
class Unpacker {
public:
    Unpacker(Site& site, Catalogue& catalogue, Copies& copies)
        : site_(site), catalogue_(catalogue), copies_(copies), ids_(site.view) {}

    /// The entity then is a copy with these facts; for Topic::ghost_changes, also with those that
    /// it had. Without any facts, Topic::ghost empties it.
    void unpack(Entity entity, Topic topic, Bytes facts);

private:
    struct Link {
        Id id;
        Incoming value;
    };

    void spawn(Entity entity);
    void remove_other_values(Entity entity);
    void read_links(Bytes bytes);
    void remove_other_links(Entity entity, bool is_moving_in);
    void set_links(Entity entity);
    [[nodiscard]] bool is_symmetric(Id id) const {
        return id.is_pair() && site_.view.traits(id.relation()).symmetric;
    }

    Site& site_;
    Catalogue& catalogue_;
    Copies& copies_;
    IdList ids_;
    std::vector<Incoming> values_;
    std::vector<Link> links_;
    std::vector<Id> sorted_;
    std::vector<Id> unwanted_;
};

}  // namespace weft::detail::mpi
