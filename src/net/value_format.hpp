#pragma once

// How one type's values are sent: its quantised floats packed bit to bit, then its other numbers,
// then all else as a save would have it.

#include <memory>

#include <weft/net.hpp>

#include "io/value/decoder.hpp"
#include "net/values.hpp"

namespace weft::detail::net {

class ValueFormat {
public:
    /// A null shape is a tag's.
    ValueFormat(std::string_view name, const Shape* shape);

    /// Refuses a choice that makes no sense.
    void quantise(const Quantised& choice);
    /// Appends the fields' names, types and quantisation.
    void describe(ByteWriter& out) const;
    /// Takes over the order and the quantisation that a server has described. Refuses fields other
    /// than its own, by name.
    void agree(ByteReader& in);
    /// Call after the above, and before the below. Only a reader needs the decoder.
    void prepare(io::Reading& reading, io::Decoder* decoder);

    /// The size of each encoded value; `none` if they differ.
    [[nodiscard]] std::uint32_t fixed_size() const {
        return others_.empty() ? numbers_size_ : none;
    }
    /// Whether any bytes of the fixed size are a value.
    [[nodiscard]] bool accepts_all() const { return others_.empty() && !has_bools_; }

    void encode(ByteWriter& out, const void* value, const io::EntityMapper& map) const;
    /// Overwrites the described fields. Refuses bytes that are not one whole value.
    void decode(Bytes bytes, void* value) const;
    /// Moves each float this share of the way to its value in `bytes`.
    void blend(Bytes bytes, double share, void* value) const;

private:
    /// A number, an array of numbers, or anything else that is not a record.
    struct Leaf {
        std::string path;
        std::size_t offset;
        const Shape* shape;
        /// For messages: `f32[3]`.
        std::string label{};
        /// Its shape as a save gives it.
        std::vector<std::byte> schema{};
        ShapeKind kind = ShapeKind::opaque;
        /// How many numbers it has, and the size of one; 0 if it is something else.
        std::size_t count = 0;
        std::size_t width = 0;
        /// 0 unless it is quantised.
        unsigned bits = 0;
        double low = 0;
        double high = 0;
    };
    /// A quantised float. The code after `top` stands for NaN.
    struct Packed {
        std::size_t offset;
        bool wide;
        unsigned bits;
        std::uint32_t top;
        double low;
        double high;
        double scale;

        [[nodiscard]] std::uint32_t code_of(double number) const;
        [[nodiscard]] double number_of(std::uint32_t code) const;
    };
    struct Numbers {
        std::size_t offset;
        std::size_t count;
        std::size_t width;
        ShapeKind kind;
    };
    struct Other {
        std::size_t offset;
        const Shape* shape;
        std::unique_ptr<io::Schema> schema;
        io::Decoder::Plan* plan;
    };

    void add_leaves(const Shape& shape, std::size_t offset, const std::string& path);
    [[nodiscard]] std::string place_of(std::string_view path) const;
    /// Calls `visit(const Packed&, double)` for each quantised float, and returns their end.
    template <class Visit> const std::byte* unpack(const std::byte* at, Visit visit) const;

    std::string name_;
    std::vector<Leaf> leaves_;
    std::vector<Packed> packed_;
    std::vector<Numbers> numbers_;
    std::vector<Other> others_;
    std::uint32_t numbers_size_ = 0;
    bool has_bools_ = false;
    io::Reading* reading_ = nullptr;
    io::Decoder* decoder_ = nullptr;
};

}  // namespace weft::detail::net
