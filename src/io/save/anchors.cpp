#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

constexpr std::byte anchors_tag{'A'};

}  // namespace

std::uint16_t write_anchors(ByteWriter& out, WorldView world) {
    const std::vector<Anchor> anchors = list_anchors(world);
    if (anchors.empty()) return 1;
    out.fixed(anchors_tag);
    out.count(anchors.size());
    for (const Anchor anchor : anchors) {
        out.entity(anchor.entity);
        out.fixed(anchor.number);
    }
    return 2;
}

void read_anchors(ByteReader& in, Loader& loader) {
    if (in.rest().empty() || in.rest()[0] != anchors_tag) return;
    in.byte();
    std::vector<Anchor> anchors;
    for (std::size_t left = in.count(); left != 0; --left) {
        loader.reading.charge(1, bytes_per_outsider);
        const Anchor anchor{in.entity(), in.fixed<std::uint64_t>()};
        if (anchor.number == 0 || is_component_id(anchor.entity) ||
            !loader.world.alive(anchor.entity) ||
            (!anchors.empty() && anchor.entity <= anchors.back().entity))
            malformed("an anchor is not that of a living entity, or is out of order");
        anchors.push_back(anchor);
    }
    if (!loader.merging) loader.add_anchors(std::move(anchors));
}

}  // namespace weft::detail::io
