#include "net/value_format.hpp"

#include <cmath>
#include <limits>

#include "net/packet.hpp"

namespace weft::detail::net {
namespace {

bool is_sound_range(double low, double high, unsigned bits) {
    constexpr double most = std::numeric_limits<float>::max();
    return bits >= 2 && bits <= 32 && low >= -most && high <= most && high - low > 1e-30;
}

double load_real(const void* at, bool wide) {
    return wide ? load_as<double>(at) : static_cast<double>(load_as<float>(at));
}

void put_real(void* at, bool wide, double number) {
    wide ? store_as(at, number) : store_as(at, static_cast<float>(number));
}

/// Copies numbers between the machine's byte order and the packet's.
WEFT_INLINE void copy_numbers(void* to, const void* from, std::size_t count, std::size_t width) {
    if constexpr (std::endian::native == std::endian::little) {
        copy_short_bytes(static_cast<std::byte*>(to),
                         {static_cast<const std::byte*>(from), count * width});
    } else {
        for (std::size_t i = 0; i < count; ++i)
            io::copy_number(byte_offset(to, i * width), byte_offset(from, i * width), width);
    }
}

}  // namespace

WEFT_INLINE std::uint32_t ValueFormat::Packed::code_of(double number) const {
    if (WEFT_UNLIKELY(std::isnan(number))) return top + 1;
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative
    return static_cast<std::uint32_t>((std::clamp(number, low, high) - low) * scale + 0.5);
}

WEFT_INLINE double ValueFormat::Packed::number_of(std::uint32_t code) const {
    if (WEFT_UNLIKELY(code >= top))
        return code == top ? high : std::numeric_limits<double>::quiet_NaN();
    return low + (high - low) * (static_cast<double>(code) / top);
}

ValueFormat::ValueFormat(std::string_view name, const Shape* shape) : name_(name) {
    if (shape != nullptr) add_leaves(*shape, 0, {});
}

void ValueFormat::add_leaves(const Shape& shape, std::size_t offset, const std::string& path) {
    if (shape.kind == ShapeKind::record) {
        for (const ShapeField& field : std::span{shape.fields, shape.field_count}) {
            add_leaves(*field.shape, offset + field.offset,
                       path + (path.empty() ? "" : ".") + std::string{field.name});
        }
        return;
    }
    Leaf leaf{path, offset, &shape};
    const Shape* inner = &shape;
    std::size_t count = 1;
    for (; inner->kind == ShapeKind::array; inner = inner->element) count *= inner->count;
    if (inner->kind <= ShapeKind::boolean && count != 0) {
        leaf.kind = inner->kind;
        leaf.count = count;
        leaf.width = inner->size;
    }
    leaf.label = inner->name.empty() ? kind_name(inner->kind) : inner->name;
    if (inner != &shape) leaf.label += "[" + std::to_string(count) + "]";

    io::SchemaWriter writer;
    ByteWriter schema;
    const std::uint32_t number = writer.add(shape);
    writer.write(schema);
    schema.count(number);
    leaf.schema = std::move(schema).take();
    leaves_.push_back(std::move(leaf));
}

std::string ValueFormat::place_of(std::string_view path) const {
    return quote(name_ + (path.empty() ? "" : ".") + std::string{path});
}

void ValueFormat::quantise(const Quantised& choice) {
    if (!is_sound_range(choice.low, choice.high, choice.bits)) {
        io::refuse(place_of(choice.field) +
                   " cannot be quantised so. Give it from 2 to 32 bits, and finite bounds with the "
                   "lower first.");
    }
    bool found = false;
    std::vector<std::string_view> reals;
    for (Leaf& leaf : leaves_) {
        if (!is_real(leaf.kind)) continue;
        reals.push_back(leaf.path);
        if (!choice.field.empty() && !(leaf.path + ".").starts_with(choice.field + ".")) continue;
        found = true;
        leaf.bits = choice.bits;
        leaf.low = choice.low;
        leaf.high = choice.high;
    }
    if (found) return;
    io::refuse(place_of(choice.field) +
               " has no float or double to quantise. Those in a container or behind a Codec do not "
               "count." +
               suggest(choice.field, reals));
}

void ValueFormat::describe(ByteWriter& out) const {
    out.count(leaves_.size());
    for (const Leaf& leaf : leaves_) {
        out.text(leaf.path);
        out.text(leaf.label);
        out.fixed(hash_bytes(leaf.schema));
        out.count(leaf.bits);
        if (leaf.bits == 0) continue;
        out.fixed(leaf.low);
        out.fixed(leaf.high);
    }
}

void ValueFormat::agree(ByteReader& in) {
    const std::string advice = ". Give both programs the same fields.";
    auto next = leaves_.begin();
    for (std::size_t left = in.count(); left != 0; --left, ++next) {
        const std::string_view path = in.text();
        const auto own = std::ranges::find(next, leaves_.end(), path, &Leaf::path);
        if (own == leaves_.end())
            io::refuse("the server has the field " + place_of(path) + ", and the client has not" +
                       advice);
        std::iter_swap(own, next);
        const std::string_view label = in.text();
        if (in.fixed<std::uint64_t>() != hash_bytes(next->schema)) {
            io::refuse("the field " + place_of(path) + " is " + quote(label) +
                       " on the server and " + (label == next->label ? "another " : "") +
                       quote(next->label) + " on the client" + advice);
        }
        next->bits = in.below(33);
        if (next->bits == 0) continue;
        next->low = in.fixed<double>();
        next->high = in.fixed<double>();
        if (!is_real(next->kind) || !is_sound_range(next->low, next->high, next->bits))
            breach("a field cannot be quantised so");
    }
    if (next != leaves_.end())
        io::refuse("the client has the field " + place_of(next->path) + ", and the server has not" +
                   advice);
}

void ValueFormat::prepare(io::Reading& reading, io::Decoder* decoder) {
    reading_ = &reading;
    decoder_ = decoder;
    std::size_t bits = 0;
    std::size_t bytes = 0;
    for (const Leaf& leaf : leaves_) {
        if (leaf.bits != 0) {
            // An even number of steps, so that the middle of the range is one of them.
            const auto top = static_cast<std::uint32_t>((std::uint64_t{1} << leaf.bits) - 2);
            for (std::size_t i = 0; i < leaf.count; ++i, bits += leaf.bits) {
                packed_.push_back({leaf.offset + i * leaf.width, leaf.kind == ShapeKind::f64,
                                   leaf.bits, top, leaf.low, leaf.high,
                                   top / (leaf.high - leaf.low)});
            }
        } else if (leaf.count != 0) {
            numbers_.push_back({leaf.offset, leaf.count, leaf.width, leaf.kind});
            bytes += leaf.count * leaf.width;
            has_bools_ |= leaf.kind == ShapeKind::boolean;
        } else {
            Other& other = others_.emplace_back(Other{leaf.offset, leaf.shape, nullptr, nullptr});
            if (decoder == nullptr) continue;
            ByteReader in{leaf.schema};
            other.schema = std::make_unique<io::Schema>(in, reading);
            other.plan =
                &decoder->plan(other.schema->read_shape(in), *leaf.shape, place_of(leaf.path));
        }
    }
    numbers_size_ = static_cast<std::uint32_t>((bits + 7) / 8 + bytes);
}

void ValueFormat::encode(ByteWriter& out, const void* value, const io::EntityMapper& map) const {
    std::byte* at = out.extend(numbers_size_);
    std::uint64_t waiting = 0;
    unsigned count = 0;
    for (const Packed& field : packed_) {
        const double number = load_real(byte_offset(value, field.offset), field.wide);
        waiting |= std::uint64_t{field.code_of(number)} << count;
        count += field.bits;
        if (count < 32) continue;
        const auto word = static_cast<std::uint32_t>(waiting);
        io::copy_number(at, &word, 4);
        at += 4;
        waiting >>= 32U;
        count -= 32;
    }
    for (unsigned done = 0; done < count; done += 8)
        *at++ = static_cast<std::byte>(waiting >> done);
    for (const Numbers& field : numbers_) {
        copy_numbers(at, byte_offset(value, field.offset), field.count, field.width);
        at += field.count * field.width;
    }
    for (const Other& field : others_)
        io::encode(out, *field.shape, byte_offset(value, field.offset), map);
}

template <class Visit>
const std::byte* ValueFormat::unpack(const std::byte* at, Visit visit) const {
    std::uint64_t waiting = 0;
    unsigned count = 0;
    for (const Packed& field : packed_) {
        for (; count < field.bits; count += 8)
            waiting |= static_cast<std::uint64_t>(*at++) << count;
        visit(field, field.number_of(static_cast<std::uint32_t>(waiting) & (field.top + 1)));
        waiting >>= field.bits;
        count -= field.bits;
    }
    return at;
}

void ValueFormat::decode(Bytes bytes, void* value) const {
    ByteReader in{bytes};
    const std::byte* at = unpack(in.raw(numbers_size_).data(), [&](const Packed& field, double to) {
        put_real(byte_offset(value, field.offset), field.wide, to);
    });
    for (const Numbers& field : numbers_) {
        if (field.kind == ShapeKind::boolean &&
            std::any_of(at, at + field.count, [](std::byte flag) { return flag > std::byte{1}; }))
            breach("a bool is neither 0 nor 1");
        copy_numbers(byte_offset(value, field.offset), at, field.count, field.width);
        at += field.count * field.width;
    }
    if (!others_.empty()) reading_->refund();
    for (const Other& field : others_)
        decoder_->decode(in, *field.plan, byte_offset(value, field.offset));
    in.expect_end();
}

void ValueFormat::blend(Bytes bytes, double share, void* value) const {
    const auto approach = [&](std::size_t offset, bool wide, double goal) {
        const double from = load_real(byte_offset(value, offset), wide);
        if (std::isfinite(from) && std::isfinite(goal))
            put_real(byte_offset(value, offset), wide, std::lerp(from, goal, share));
    };
    const std::byte* at = unpack(bytes.data(), [&](const Packed& field, double goal) {
        approach(field.offset, field.wide, goal);
    });
    for (const Numbers& field : numbers_) {
        for (std::size_t i = 0; i < field.count; ++i, at += field.width) {
            if (!is_real(field.kind)) continue;
            std::byte goal[sizeof(double)] = {};
            io::copy_number(goal, at, field.width);
            const bool wide = field.kind == ShapeKind::f64;
            approach(field.offset + i * field.width, wide, load_real(goal, wide));
        }
    }
}

}  // namespace weft::detail::net
