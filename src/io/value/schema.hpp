#pragma once

// The table of shapes at the head of a save or a delta, and the encoding of values that it
// explains.

#include <unordered_map>

#include "io/bytes.hpp"
#include "io/value/values.hpp"

namespace weft::detail::io {

/// Shapes are numbered from here in a file. Lower numbers are the ShapeKind of a leaf.
inline constexpr std::uint32_t first_listed_shape = 13;

class SchemaWriter {
public:
    /// The shape's number in the file. Adds it, and its parts, if they are new.
    std::uint32_t add(const Shape& shape);
    void write(ByteWriter& out) const;

private:
    std::unordered_map<const Shape*, std::uint32_t> numbers_;
    std::vector<ByteWriter> entries_;
};

/// A shape as a file gives it. Its text lies in the file's bytes.
struct SavedShape {
    struct Field {
        std::string_view name;
        const SavedShape* shape;
    };
    ShapeKind kind = ShapeKind::record;
    std::string_view name;
    std::vector<Field> fields;
    const SavedShape* element = nullptr;
    /// The length of an array, or the size of a number or an opaque field.
    std::uint64_t count = 0;
};

class Schema : Pinned {
public:
    Schema(ByteReader& in, Reading& reading);
    /// Reads a shape's number.
    const SavedShape& read_shape(ByteReader& in) const { return shapes_[in.below(shapes_.size())]; }

private:
    std::vector<SavedShape> shapes_;
};

/// Every value takes a byte at least, so that the work of reading is bounded by the input's size.
void encode(ByteWriter& out, const Shape& shape, const void* value, const EntityMapper& map,
            int depth = 0);
void skip(ByteReader& in, const SavedShape& shape, int depth = 0);

}  // namespace weft::detail::io
