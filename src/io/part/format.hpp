#pragma once

// The payload of a saved part. docs/formats.md gives its layout.

#include "io/loader.hpp"
#include "io/part/part.hpp"

namespace weft::detail::io {

ByteWriter write_part(WorldPart& part, Result& result);
void read_part(Bytes payload, Loader& loader);

}  // namespace weft::detail::io
