#pragma once

#include "io/checks.hpp"

namespace sample {

using weft::ChildOf;
using weft::Name;

template <class... Values> Entity child_of(World& world, Entity parent, Values... values) {
    const Entity child = world.spawn(std::move(values)...);
    world.add<ChildOf>(child, parent);
    return child;
}

/// Streams parts in one format: JSON if the parameter is true.
struct EitherFormat : testing::TestWithParam<bool> {
    template <class Query> static weft::Result write(const Query& query, Buffer& bytes) {
        return GetParam() ? weft::save_json(query, bytes) : weft::save(query, bytes);
    }
    template <class Query> static Buffer part_of(const Query& query) {
        Buffer bytes;
        EXPECT_TRUE(succeeds(write(query, bytes)));
        return bytes;
    }
    /// Saves and destroys what is below the root.
    Buffer unload(Entity root) {
        const auto below = world.query<>().below(root);
        Buffer bytes = part_of(below);
        below.destroy_all();
        return bytes;
    }
    weft::HandleMap reload(World& into, const Buffer& bytes, Entity parent = {}) {
        weft::HandleMap made;
        const weft::MergeOptions options{.handles = &made, .parent = parent};
        result =
            GetParam() ? weft::merge_json(into, bytes, options) : weft::merge(into, bytes, options);
        EXPECT_TRUE(succeeds(result));
        into.validate();
        return made;
    }

    World world = blank();
    weft::Result result;
};

inline std::string format_name(const testing::TestParamInfo<bool>& info) {
    return info.param ? "Json" : "Binary";
}

}  // namespace sample
