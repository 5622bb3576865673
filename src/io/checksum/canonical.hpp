#pragma once

// The bytes of a value as the checksum takes them: the same for equal values in any two worlds.

#include "io/bytes.hpp"
#include "io/contents.hpp"

namespace weft::detail::io {

class CanonicalBytes {
public:
    explicit CanonicalBytes(const Contents& contents, Enums enums = Enums::by_name)
        : contents_(contents), enums_(enums) {}

    void put_entity(Entity entity);
    void put_value(const Shape& shape, const void* value, int depth = 0);
    /// Hashes the bytes from `start` on, and takes them away.
    std::uint64_t take_hash(std::size_t start = 0);

    ByteWriter bytes;

private:
    void put_enum(const Shape& shape, const void* value);
    void put_container(const Shape& shape, const void* value, int depth);

    const Contents& contents_;
    Enums enums_;
};

}  // namespace weft::detail::io
