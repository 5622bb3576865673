#pragma once

// The owner's side of ghosts: what it has shown to which neighbours, so that it sends only changes.

#include "mpi/mail.hpp"
#include "mpi/packing.hpp"

namespace weft::detail::mpi {

class Halo {
public:
    /// Writes what the neighbours need to hear, given all the trees that they may be able to see.
    void refresh(const Site& site, const Regions& regions, Packer& packer,
                 const std::vector<Placed>& roots, Mail& mail);
    /// For when the neighbours expect everything again.
    void forget() { shown_.clear(); }

private:
    struct Shown {
        Buffer facts;
        std::vector<int> viewers;
        std::uint64_t refresh = 0;
    };
    void show(Entity entity, Bytes facts, const std::vector<int>& viewers, Mail& mail);

    std::unordered_map<Entity, Shown> shown_;
    std::uint64_t refreshes_ = 0;
    ByteWriter changes_;
};

}  // namespace weft::detail::mpi
