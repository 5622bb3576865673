#pragma once

// Splits a value into the fields that are overridden one by one, and gives each a mark: 16 bits
// that follow from the field's name, and 48 from its name and its contents. A number that fits in
// 47 bits, or in a float, is kept exactly, and anything else is hashed. Marks are in saves, so they
// are the same on every platform and for every type of a number.

#include "prefab/base.hpp"

namespace weft::detail {

/// How the values of a type are told apart.
enum class Comparison : std::uint8_t { marks, equality, impossible };

/// `home` is the column of the id's value, or null.
inline Comparison comparison_for(const Column* home, bool pair) {
    if (home == nullptr || home->type->shape != nullptr || home->type->trivial)
        return Comparison::marks;
    return home->type->equal != nullptr && !pair ? Comparison::equality : Comparison::impossible;
}

/// A member that is not itself a record; or all of a value that is none.
struct MarkedField {
    /// Null for a type without a description.
    const Shape* shape;
    std::size_t offset;
    std::size_t size;
    std::uint64_t key;

    [[nodiscard]] bool is_of(const BaseReference& reference) const {
        return reference.field == static_cast<std::uint32_t>(key);
    }
};

template <class Visit>
void visit_marked_fields(const Shape& shape, std::size_t offset, std::uint64_t key,
                         std::string* path, Visit& visit) {
    if (shape.kind != ShapeKind::record) return visit(MarkedField{&shape, offset, shape.size, key});
    const std::size_t length = path != nullptr ? path->size() : 0;
    for (const ShapeField& field : std::span{shape.fields, shape.field_count}) {
        if (path != nullptr) path->append(length != 0 ? "." : "").append(field.name);
        visit_marked_fields(*field.shape, offset + field.offset, mix(key + hash_text(field.name)),
                            path, visit);
        if (path != nullptr) path->resize(length);
    }
}

/// Calls `visit(const MarkedField&)` for each field of a type that is no tag. Meanwhile `path`, if
/// given, holds the field's name.
template <class Visit>
void for_each_marked_field(const TypeInfo& type, std::string* path, Visit visit) {
    if (type.shape == nullptr) return visit(MarkedField{nullptr, 0, type.size, 1});
    visit_marked_fields(*type.shape, 0, 1, path, visit);
}

/// Entries of a set or a map that differ only by their handles, so that their order is that of
/// the handles, and another in each copy. Those of a nested container are listed first.
struct TiedEntries {
    /// The position of their first handle among the field's.
    std::size_t first;
    std::size_t handles_each;
    std::size_t count;
};

/// The mark of a field of `value`. It appends the handles that the field holds, and their ties.
std::uint64_t mark_of(const MarkedField& field, const void* value,
                      std::vector<BaseReference>& references,
                      std::vector<TiedEntries>* ties = nullptr);
/// Sorts the tied entries among a field's handles.
void sort_ties(std::vector<Entity>& handles, const std::vector<TiedEntries>& ties);
inline bool are_of_one_field(std::uint64_t a, std::uint64_t b) { return (a ^ b) >> 48U == 0; }

}  // namespace weft::detail
