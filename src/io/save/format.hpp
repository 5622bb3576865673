#pragma once

// The payload of a binary save. docs/formats.md gives its layout.

#include "io/save/pending.hpp"

namespace weft::detail::io {

/// The bits of an entity's traits, as an id.
enum : std::uint8_t {
    exclusive_bit = 1,
    transient_bit = 2,
    dies_with_target_bit = 4,
    dies_with_id_bit = 8
};

/// The ordinary entities whose traits are not the defaults, by handle. A type's traits belong to
/// the program, and are not saved.
std::vector<const Column*> entities_with_traits(const State& state);

ByteWriter write_save(const State& state, Result& result);
/// Fills a scratch world, and returns the named readers.
std::vector<SavedReader> read_save(Bytes payload, State& scratch, Reading& reading);

}  // namespace weft::detail::io
