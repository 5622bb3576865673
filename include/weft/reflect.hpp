#pragma once

// Looks into described types and values at run time, for editors, consoles and script bindings.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <weft/component_spec.hpp>
#include <weft/entity.hpp>
#include <weft/fields.hpp>

namespace weft {

class World;

/// What a described type is. An enum has the kind of its integer. Later releases may add kinds.
enum class TypeKind {
    i8,        ///< std::int8_t
    i16,       ///< std::int16_t
    i32,       ///< std::int32_t
    i64,       ///< std::int64_t
    u8,        ///< std::uint8_t
    u16,       ///< std::uint16_t
    u32,       ///< std::uint32_t
    u64,       ///< std::uint64_t
    f32,       ///< float
    f64,       ///< double
    boolean,   ///< bool
    entity,    ///< Entity
    string,    ///< std::string
    opaque,    ///< Plain bytes.
    array,     ///< A C array or a std::array.
    vector,    ///< std::vector
    record,    ///< A type with fields, a std::pair or std::monostate.
    codec,     ///< A type with a Codec.
    optional,  ///< std::optional
    tuple,     ///< std::tuple
    variant,   ///< std::variant
    set,       ///< std::set or std::unordered_set
    map,       ///< std::map or std::unordered_map
};

struct FieldView;

/// One of an enum's named values.
struct EnumeratorView {
    /// Empty if there is no such enumerator.
    std::string_view name{};
    /// Cast it to std::uint64_t if the enum's kind is unsigned.
    std::int64_t value = 0;
};

/// A described type, or null. That of a component defined at run time is valid while it lives.
///
/// A null view acts as a record without fields. Any call that does not suit the kind gives null,
/// zero or an empty name.
class TypeView {
public:
    /// Null.
    TypeView() = default;
    /// For Weft's own use.
    explicit TypeView(const detail::Shape* shape) : shape_(shape) {}
    /// Whether it is not null.
    explicit operator bool() const { return shape_ != nullptr; }

    /// What it is.
    [[nodiscard]] TypeKind kind() const;
    /// The name in files of a record, an enum or a codec.
    [[nodiscard]] std::string_view name() const { return shape().name; }
    /// In bytes.
    [[nodiscard]] std::size_t size() const { return shape().size; }
    /// In bytes.
    [[nodiscard]] std::size_t alignment() const { return shape().alignment; }
    /// Whether its bytes can be copied, and there is nothing to destroy.
    [[nodiscard]] bool is_plain() const { return shape().trivial; }

    /// The number of a record's fields, a tuple's elements or a variant's alternatives.
    [[nodiscard]] std::size_t field_count() const;
    /// One of those, numbered from 0.
    [[nodiscard]] FieldView field(std::size_t position) const;
    /// One of those, by name. A tuple's are named "0", "1" and so on.
    [[nodiscard]] FieldView field(std::string_view name) const;
    /// What an array, a vector, an optional or a set holds; a map's values; a codec's stand-in.
    [[nodiscard]] TypeView element() const;
    /// A map's keys.
    [[nodiscard]] TypeView key() const;
    /// The length of an array.
    [[nodiscard]] std::size_t length() const { return shape().count; }

    /// Zero unless it is an enum with WEFT_ENUM, or a field with FieldSpec::enumerators.
    [[nodiscard]] std::size_t enumerator_count() const { return shape().enumerator_count; }
    /// One of those, numbered from 0 in the order listed.
    [[nodiscard]] EnumeratorView enumerator(std::size_t position) const;

private:
    friend class ValueView;
    friend class ValueRef;
    [[nodiscard]] const detail::Shape& shape() const;

    const detail::Shape* shape_ = nullptr;
};

/// A field of a record, an element of a tuple or an alternative of a variant.
struct FieldView {
    /// Its name in files.
    std::string_view name{};
    /// From the start of a record; 0 in the others.
    std::size_t offset = 0;
    /// Null if there is no such field.
    TypeView type{};
};

/// The description of any type that can be a field.
template <class T> [[nodiscard]] TypeView type_of() {
    using Plain = std::remove_cv_t<T>;
    static_assert(
        detail::can_be_field<Plain>(),
        "weft: type_of<T>() needs a described type. Give T WEFT_FIELDS or a weft::Codec.");
    if constexpr (detail::is_described<Plain>)
        return TypeView{detail::shape_of<Plain>()};
    else if constexpr (detail::can_be_field<Plain>())
        return TypeView{&detail::PartShape<Plain>::value};
    else
        return {};
}

/// The type of the id's values: a component's own, or for a pair its relation's or else its
/// target's. Null for a tag, and for a type that is not described.
[[nodiscard]] TypeView type_of(const World& world, Id id);

/// A value and its type, or null. It points at the value, and is valid as a reference to it is.
///
/// Any call that does not suit the kind gives null, nothing or zero, so that calls can be chained.
class ValueView {
public:
    /// Null.
    ValueView() = default;
    /// The value at this address, such as World::get_raw() gives. Null if either is.
    ValueView(TypeView type, const void* data)
        : type_(data != nullptr ? type : TypeView{}), data_(type ? data : nullptr) {}
    /// Whether it is not null.
    explicit operator bool() const { return data_ != nullptr; }
    /// Its type.
    [[nodiscard]] TypeView type() const { return type_; }
    /// Its address.
    [[nodiscard]] const void* data() const { return data_; }

    /// An integer, an enum, a bool or a float.
    [[nodiscard]] std::optional<double> number() const;
    /// An integer, an enum or a bool, exactly. Cast it to std::uint64_t if the kind is `u64`.
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    /// An entity.
    [[nodiscard]] std::optional<Entity> entity() const;
    /// A string.
    [[nodiscard]] std::optional<std::string_view> text() const;
    /// Any value, as World::describe() prints it. An enum is its name.
    [[nodiscard]] std::string to_string() const;

    /// How many parts for_each() visits. Linear for a set or a map.
    [[nodiscard]] std::size_t size() const;
    /// A field of a record, or a variant's alternative if it holds that one.
    [[nodiscard]] ValueView operator[](std::string_view name) const;
    /// The part at this position of for_each(). Null for a set, a map and a codec.
    [[nodiscard]] ValueView at(std::size_t position) const;

    /// Calls `visit(std::string_view name, ValueView part)` for each field, each element, what an
    /// optional or a variant holds, each value of a map, or a codec's stand-in, which lasts for the
    /// call. The name is a field's, an alternative's, a map's key as text, or else empty. A hash
    /// table is visited in sorted order.
    template <class Visit> void for_each(Visit visit) const {
        walk([](void* self, std::string_view name, ValueView /*key*/,
                ValueView part) { (*static_cast<Visit*>(self))(name, part); },
             &visit, false);
    }
    /// Calls `visit(ValueView key, ValueView value)` for each entry of a map.
    template <class Visit> void for_each_entry(Visit visit) const {
        walk([](void* self, std::string_view /*name*/, ValueView key,
                ValueView part) { (*static_cast<Visit*>(self))(key, part); },
             &visit, true);
    }

private:
    using PartVisit = void (*)(void* context, std::string_view name, ValueView key, ValueView part);
    void walk(PartVisit visit, void* context, bool entries) const;

    TypeView type_;
    const void* data_ = nullptr;
};

/// A ValueView through which the value can be changed. A call that returns false or null has
/// changed nothing.
class ValueRef : public ValueView {
public:
    /// Null.
    ValueRef() = default;
    /// The value at this address, such as World::get_mut_raw() gives. Null if either is.
    ValueRef(TypeView type, void* data) : ValueView(type, data) {}
    /// Its address.
    [[nodiscard]] void* data() const { return const_cast<void*>(ValueView::data()); }

    /// As ValueView's.
    [[nodiscard]] ValueRef operator[](std::string_view name) const {
        return writable(ValueView::operator[](name));
    }
    /// As ValueView's.
    [[nodiscard]] ValueRef at(std::size_t position) const {
        return writable(ValueView::at(position));
    }

    /// Stores a number, a bool, an entity, a string or an enumerator's name. False unless it fits.
    [[nodiscard]] bool set(const FieldValue& value) const;
    /// Gives a vector this many elements, or an optional 0 or 1. New ones have their defaults.
    [[nodiscard]] bool resize(std::size_t count) const;
    /// Makes a variant hold the alternative of this name, with its defaults unless it already does.
    [[nodiscard]] ValueRef select(std::string_view name) const;
    /// Calls `visit(ValueRef)` with a copy of the stand-in of a codec, a set or a map, and stores
    /// the result. A set's is a vector, and a map's a vector of records with `first` and `second`;
    /// of equal keys the first is kept. False if a codec refuses, when the value is as it left it.
    template <class Visit> [[nodiscard]] bool edit(Visit visit) const {
        const detail::Shape& shape = type().shape();
        return shape.codec != nullptr && detail::edit_stand_in(shape, data(), [&](void* inner) {
                   visit(ValueRef{TypeView{shape.element}, inner});
               });
    }

private:
    static ValueRef writable(ValueView view) {
        return {view.type(), const_cast<void*>(view.data())};
    }
};

/// A ValueRef to a value of any type that can be a field, or a ValueView if it is const.
template <class T> [[nodiscard]] auto value_of(T& value) {
    return std::conditional_t<std::is_const_v<T>, ValueView, ValueRef>{type_of<T>(), &value};
}

}  // namespace weft
