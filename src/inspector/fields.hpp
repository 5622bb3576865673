#pragma once

// Shows a value as a flat list of fields, and sets one of them from what a person typed.
//
// A field's path holds the number of each member, element or alternative on the way to it. A path
// that ends at an optional or a variant stands for what it holds, and one that ends at a list for
// its length. Values travel as text, because JavaScript's numbers cannot hold every 64-bit integer.

#include <functional>

#include "inspector/messages.hpp"

namespace weft::detail::inspector {

using Path = std::span<const std::size_t>;

struct Field {
    std::string name;
    std::vector<std::size_t> path;
    /// "more" stands for the parts of a value that are left out, from the one numbered `rest` on.
    std::string_view type;
    std::string text;
    bool editable;
    /// The names that the page offers.
    std::vector<std::string_view> choices{};
    /// The value, if it is an entity.
    Entity entity{};
    /// Set if it is not shown whole.
    std::optional<std::size_t> rest{};
};

struct FieldList {
    std::vector<Field> fields;
    /// Whether some were left out.
    bool cut = false;
};

/// The request's `path`.
std::vector<std::size_t> path_of(Json request);
/// Calls `visit` with the part at the end of a path. False if there is none.
bool visit_part(const Shape& shape, const void* value, Path path,
                const std::function<void(const Shape&, const void*)>& visit);

/// The fields of a value that lies at `path`, from its part `from` on. Their number is bounded.
FieldList list_fields(const Shape& shape, const void* value, Path path = {}, std::size_t from = 0);
/// The same, for a whole id; none for a tag, a null view and a type that is not described.
FieldList list_fields(const IdView& held);
/// The field of the same name and type, or null.
const Field* counterpart_of(const Field& field, const FieldList& others);
/// Writes `fields` and `cut`. A field that differs among the `earlier` ones gets `before`.
void write_fields(const World& world, const FieldList& list, const FieldList* earlier, Writer& out);
/// One line such as `x: 1, y: 2`, with reals rounded to five digits. Empty where list_fields() is.
std::string summarise(const IdView& held);
/// Whether two values of one type are known to differ.
bool values_differ(const IdView& first, const IdView& second);

/// Whether a codec lies anywhere on the path.
bool passes_codec(const Shape& shape, Path path);
/// Stores the request's `text` at its `path`. If this refuses, the value is unchanged, unless the
/// path passes a codec.
void set_field(const World& world, const Shape& shape, void* value, Json request);

}  // namespace weft::detail::inspector
