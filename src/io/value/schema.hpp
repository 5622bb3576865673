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
    /// The lowest version of the formats that has every shape added.
    [[nodiscard]] std::uint16_t version() const { return version_; }

private:
    void write_fields(ByteWriter& entry, const ShapeField* fields, std::size_t count);

    std::uint16_t version_ = 1;
    std::unordered_map<const Shape*, std::uint32_t> numbers_;
    std::vector<ByteWriter> entries_;
};

/// A shape as a file gives it. Its text lies in the file's bytes.
///
/// An optional is a vector, a variant a record of its alternatives, and an enum its integer. Sets
/// and maps are saved as plain vectors, and tuples as records.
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
    /// `optional`, `variant` or `other`.
    ContainerKind container = ContainerKind::other;
    /// By their bits, and then as listed.
    std::vector<ShapeEnumerator> enumerators;

    [[nodiscard]] bool is_record() const {
        return kind == ShapeKind::record && container == ContainerKind::other;
    }
};

using detail::kind_name;
std::string_view kind_name(const SavedShape& shape);
/// Reads how many elements an array, a vector or an optional has.
std::size_t read_length(ByteReader& in, const SavedShape& list);

class Schema : Pinned {
public:
    Schema(ByteReader& in, Reading& reading);
    /// Reads a shape's number.
    const SavedShape& read_shape(ByteReader& in) const { return shapes_[in.below(shapes_.size())]; }

private:
    void read_entry(ByteReader& in, Reading& reading, SavedShape& shape) const;

    std::vector<SavedShape> shapes_;
};

/// Every value takes a byte at least, so that the work of reading is bounded by the input's size.
void encode(ByteWriter& out, const Shape& shape, const void* value, const EntityMapper& map,
            int depth = 0);
void skip(ByteReader& in, const SavedShape& shape, int depth = 0);

}  // namespace weft::detail::io
