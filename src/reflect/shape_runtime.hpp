#pragma once

#include <string_view>

#include <weft/component_spec.hpp>
#include <weft/detail/base/vector.hpp>
#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {

/// The layout and the value operations of a component that is defined at run time.
class RuntimeShape : Pinned {
public:
    /// An error if the spec makes no sense.
    RuntimeShape(Heap& heap, const ComponentSpec& spec);

    [[nodiscard]] std::string_view name() const { return root_.name; }
    [[nodiscard]] Layout layout() const { return layout_; }
    /// Null if the component is wholly opaque.
    [[nodiscard]] const Shape* shape() const {
        return root_.kind == ShapeKind::record ? &root_ : nullptr;
    }
    /// 0 for a tag.
    [[nodiscard]] std::size_t size() const { return root_.size; }
    [[nodiscard]] std::size_t alignment() const { return root_.alignment; }
    /// Whether memcpy copies a value and there is nothing to destroy.
    [[nodiscard]] bool trivial() const { return root_.trivial; }
    /// Whether relocate() is safe. An opaque value with callbacks may be pointed at.
    [[nodiscard]] bool movable() const { return trivial() || shape() != nullptr; }
    /// If not, copy_construct() and assign() are errors.
    [[nodiscard]] bool copyable() const { return destroy_ == nullptr || copy_ != nullptr; }

    /// Makes a value with the defaults. If it throws, nothing is left constructed.
    void construct(void* value) const;
    void copy_construct(void* to, const void* from) const;
    void assign(void* to, const void* from) const;
    /// Moves into raw memory and destroys the source.
    void relocate(void* to, void* from) const noexcept;
    void destroy(void* value) const noexcept;

    /// A spec equal to the one that this was made from.
    [[nodiscard]] ComponentSpec spec() const;

    /// Overwrites a leaf. False, with nothing stored, if the value does not fit it.
    static bool store(const Shape& leaf, void* to, const FieldValue& value);

private:
    struct Field {
        Shape element;
        Shape array;
        /// The default as it was given, and as an element holds it.
        FieldValue::Kind kind = FieldValue::Kind::none;
        std::uint64_t bits = 0;
        std::string_view text;
        unsigned char image[8] = {};
        std::string_view enumerators;
    };

    [[noreturn]] void refuse(const std::string& problem) const;
    void check_block(const std::string& what, std::size_t size, std::size_t alignment) const;
    void check_copyable() const;
    std::string_view keep(std::string_view text);
    void add_field(const FieldSpec& spec);
    void add_enumerators(const FieldSpec& spec, Field& field);

    // All four are reserved in full before they are filled, because shapes point into them.
    Vector<ShapeEnumerator> enumerators_;
    Vector<char> text_;
    Vector<Field> details_;
    Vector<ShapeField> fields_;
    Shape root_;
    Layout layout_;
    void (*construct_)(void*, void*);
    void (*copy_)(void*, const void*, void*);
    void (*destroy_)(void*, void*);
    void* context_;
};

}  // namespace weft::detail
