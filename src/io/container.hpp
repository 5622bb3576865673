#pragma once

// The envelope of saves and deltas: a header, a payload that may be compressed, and a hash.

#include "io/bytes.hpp"

namespace weft::detail::io {

enum class Content : std::uint8_t { save = 'S', delta = 'D', part = 'P', checkpoint = 'C' };

/// Whether the input claims to be a saved part of a world.
bool is_part(Bytes input);

std::vector<std::byte> seal(Content content, Bytes payload, int compression,
                            std::uint16_t version = 1);

/// Checks the envelope and returns the payload, which lies in `input` or in `storage`.
Bytes unseal(Content content, Bytes input, const Limits& limits, std::vector<std::byte>& storage);

/// Refuses a size past Limits::max_bytes.
void check_size(std::uint64_t size, const Limits& limits);

}  // namespace weft::detail::io
