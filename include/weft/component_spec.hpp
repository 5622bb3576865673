#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/entity.hpp>

namespace weft {

namespace detail {
class RuntimeShape;
}

/// How a component's values are stored.
enum class Layout : std::uint8_t {
    paged,   ///< Arrays of whole values, indexed by slot. The fastest to iterate.
    sparse,  ///< A pool with stable addresses, for rare or large values.
    fields,  ///< One array for each described field, for SIMD code.
};

/// Specialise this, before the type's first use, to choose its layout.
template <class T> inline constexpr Layout layout_of = Layout::paged;

/// The type of a field of a component that is defined at run time.
enum class FieldType {
    i8,       ///< std::int8_t
    i16,      ///< std::int16_t
    i32,      ///< std::int32_t
    i64,      ///< std::int64_t
    u8,       ///< std::uint8_t
    u16,      ///< std::uint16_t
    u32,      ///< std::uint32_t
    u64,      ///< std::uint64_t
    f32,      ///< float
    f64,      ///< double
    boolean,  ///< bool
    entity,   ///< Entity
    string,   ///< std::string
    opaque,   ///< Plain bytes, copied and saved as they are.
};

/// A field's default: a number, a bool, an entity or a string. It must fit the field.
class FieldValue {
public:
    // NOLINTBEGIN(google-explicit-constructor): so that a list of fields reads as plain values
    /// Zero, false, null or empty, as suits the field.
    FieldValue() = default;
    /// A number or a bool.
    template <class T>
        requires std::is_arithmetic_v<T>
    FieldValue(T number) {
        if constexpr (std::is_floating_point_v<T>) {
            set_real(static_cast<double>(number));
        } else {
            kind_ = Kind::natural;
            if constexpr (std::is_signed_v<T>) kind_ = number < 0 ? Kind::negative : Kind::natural;
            bits_ = static_cast<std::uint64_t>(number);
        }
    }
    /// A handle.
    FieldValue(Entity entity) : kind_(Kind::entity), bits_(entity.bits()) {}
    /// A string, or all the bytes of an opaque field.
    FieldValue(std::string text) : kind_(Kind::text), text_(std::move(text)) {}
    /// A string.
    FieldValue(const char* text) : kind_(Kind::text), text_(text) {}
    // NOLINTEND(google-explicit-constructor)

    /// Whether both were made from the same value.
    friend bool operator==(const FieldValue&, const FieldValue&) = default;

private:
    friend class detail::RuntimeShape;
    enum class Kind : std::uint8_t { none, natural, negative, real, entity, text };
    void set_real(double number);

    Kind kind_ = Kind::none;
    std::uint64_t bits_ = 0;
    std::string text_;
};

/// One field of a component that is defined at run time.
struct FieldSpec {
    /// Not empty, and unique within the component.
    std::string name{};
    /// The type of the field, or of its elements.
    FieldType type = FieldType::f32;
    /// More than 1 makes the field a fixed array.
    std::size_t count = 1;
    /// What the field, or each element, holds in a new value.
    FieldValue default_value{};
    /// For an opaque field only: its size in bytes, a multiple of its alignment.
    std::size_t size = 0;
    /// For an opaque field only: a power of two up to 4,096.
    std::size_t alignment = 1;
    /// Makes an integer field an enum, as WEFT_ENUM does: `"idle, chase, flee = 7"`. Values count
    /// up as in C, and are decimal or begin with `0x`. The default may then be one of these names.
    std::string enumerators{};

    /// Compares every member.
    friend bool operator==(const FieldSpec&, const FieldSpec&) = default;
};

/// A component to define at run time. Give it `fields`; or a `size`, which makes it wholly opaque;
/// or neither, which makes it a tag.
struct ComponentSpec {
    /// The name for look-up and in files. Not empty, and unique within the world.
    std::string name{};
    /// A wholly opaque component cannot have the `fields` layout.
    Layout layout = Layout::paged;
    /// Laid out in this order, as a C struct would be.
    std::vector<FieldSpec> fields{};

    /// The size of a wholly opaque value, a multiple of its alignment. Such values are not saved.
    std::size_t size = 0;
    /// Its alignment, a power of two up to 4,096.
    std::size_t alignment = 1;
    /// Makes an opaque value in zeroed memory. Optional.
    void (*construct)(void* value, void* context) = nullptr;
    /// Copies one into raw memory, and must not throw. Without it the bytes are copied, unless
    /// there is a `destroy`: then values cannot be copied.
    void (*copy)(void* to, const void* from, void* context) = nullptr;
    /// Destroys one, and must not throw. Optional.
    void (*destroy)(void* value, void* context) = nullptr;
    /// Passed to the three callbacks.
    void* context = nullptr;

    /// Compares every member.
    friend bool operator==(const ComponentSpec&, const ComponentSpec&) = default;
};

}  // namespace weft
