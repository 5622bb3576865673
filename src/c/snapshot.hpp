#pragma once

#include <weft/snapshot.hpp>

#include "c/world.hpp"

struct weft_snapshot {
    weft::Snapshot state;
};

namespace weft::c {

/// Writes two weft_entity for each entry, if there is a buffer.
void give_handles(weft_buffer* optional, const HandleMap& map);

}  // namespace weft::c
