#include "doors/view_index.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "index/core.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail {
namespace {

/// Where the fields lie: from the start of a block's values or, if sparse, of one value.
struct IndexedFields {
    struct Field {
        std::uint32_t start;
        std::uint32_t stride;
        ShapeKind kind;
    };

    static IndexedFields of(const KeyReader& reader) {
        return load_as<IndexedFields>(reader.context);
    }
    [[nodiscard]] const void* address(const Column& column, Slot slot, std::size_t n = 0) const {
        if (column.is_sparse())
            return static_cast<const std::byte*>(column.value(slot)) + fields[n].start;
        return column.values(*column.block(page_of(slot))) + fields[n].start +
               std::size_t{offset_of(slot)} * fields[n].stride;
    }
    [[nodiscard]] std::string_view text(const Column& column, Slot slot) const {
        return *static_cast<const std::string*>(address(column, slot));
    }
    [[nodiscard]] bool is_text() const { return fields[0].kind == ShapeKind::string; }

    Field fields[3];
    std::uint32_t count;
};
static_assert(sizeof(IndexedFields) <= sizeof(KeyReader::context));

double number_at(ShapeKind kind, const void* value) {
    if (kind == ShapeKind::f32) return load_as<float>(value);
    return kind == ShapeKind::f64 ? load_as<double>(value) : load_integer(kind, value).real();
}

std::uint64_t exact_code(ShapeKind kind, const void* value) {
    if (is_real(kind)) return order_code(number_at(kind, value));
    if (kind == ShapeKind::entity) return load_as<std::uint64_t>(value);
    const std::uint64_t bits = load_integer(kind, value).bits;
    return is_signed(kind) ? order_code(static_cast<std::int64_t>(bits)) : bits;
}

template <bool Ordered>
std::uint64_t field_code(const KeyReader& reader, const Column& column, Slot slot) {
    const IndexedFields key = IndexedFields::of(reader);
    if (!key.is_text()) return exact_code(key.fields[0].kind, key.address(column, slot));
    return Ordered ? order_code(key.text(column, slot)) : hash_text(key.text(column, slot));
}

bool text_less(const KeyReader& reader, const Column& column, Slot a, Slot b) {
    const IndexedFields key = IndexedFields::of(reader);
    return key.text(column, a) < key.text(column, b);
}

template <class Real>
void gather_numbers(const KeyReader& reader, const Column& column, Slot first, Word bits,
                    void* out) {
    const IndexedFields axes = IndexedFields::of(reader);
    for (std::size_t d = 0; d < axes.count; ++d) {
        for (const std::uint32_t bit : SetBits{bits}) {
            static_cast<Real*>(out)[d * 64 + bit] = static_cast<Real>(
                number_at(axes.fields[d].kind, axes.address(column, first + bit, d)));
        }
    }
}

IndexedFields::Field locate_field(const Column& column, std::string_view path, bool numeric) {
    const auto refuse = [&](const char* problem) {
        column.storage->fail(
            ErrorCode::invalid_argument,
            "The field " + quote(path) + " of " + quote(column.type->label()) + problem);
    };
    const Shape* shape = column.type->shape;
    std::size_t start = 0;
    std::size_t stride = column.type->size;
    std::size_t dot = 0;
    for (std::string_view rest = path; dot != std::string_view::npos; rest.remove_prefix(dot + 1)) {
        dot = rest.find('.');
        const ShapeField* found = nullptr;
        for (std::size_t i = 0; shape != nullptr && i < shape->field_count; ++i) {
            if (shape->fields[i].name == rest.substr(0, dot)) found = &shape->fields[i];
        }
        if (found == nullptr) refuse(" does not exist. Name one that the component describes.");
        const bool is_lane = column.layout == Layout::fields && shape == column.type->shape;
        start += is_lane ? found->offset * page_slots : found->offset;
        shape = found->shape;
        if (is_lane) stride = shape->size;
    }
    if (numeric && shape->kind > ShapeKind::f64)
        refuse(" is not a number, so it is no coordinate.");
    if (shape->kind > ShapeKind::string)
        refuse(" cannot be a key. Use a number, a bool, an entity or a string.");
    return {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(stride), shape->kind};
}

IndexSpec field_index_spec(Storage& storage, Entity component, FieldIndex::Kind kind,
                           std::span<const char* const> names, double cell) {
    const Column* column = storage.registry.find(component);
    if (column == nullptr || column->retired || column->is_tag()) {
        storage.fail(ErrorCode::invalid_id, "An index needs a component with fields, which " +
                                                to_string(component) + " is not.");
    }
    const bool in_space = kind == FieldIndex::Kind::space;
    if (in_space ? names.size() != 2 && names.size() != 3 : names.size() != 1 || cell != 0) {
        storage.fail(
            ErrorCode::invalid_argument,
            "A spatial index takes two or three fields, and any other one field and no cell.");
    }
    IndexSpec spec{
        IndexKind::space, key_of(component), {}, static_cast<std::uint8_t>(names.size())};
    IndexedFields all{};
    for (const char* name : names) {
        all.fields[all.count] = locate_field(*column, name, in_space);
        spec.wide |= all.fields[all.count++].kind != ShapeKind::f32;
    }
    store_as(spec.reader.context, all);
    if (in_space) {
        spec.reader.gather = spec.wide ? gather_numbers<double> : gather_numbers<float>;
    } else if (kind == FieldIndex::Kind::hash) {
        spec.kind = IndexKind::hash;
        spec.reader.code = field_code<false>;
    } else {
        spec.kind = IndexKind::order;
        spec.reader.code = field_code<true>;
        if (all.is_text()) spec.reader.less = text_less;
    }
    return spec;
}

IndexCore& make_field_index(Storage& storage, Entity component, FieldIndex::Kind kind,
                            std::span<const char* const> names, double cell) {
    const IndexSpec spec = field_index_spec(storage, component, kind, names, cell);
    return make_index(storage, spec, cell != 0 ? checked_cell(storage, cell) : cell);
}

/// A key from outside, ready for a search.
struct SoughtKey {
    SoughtKey(const IndexCore& core, const void* key, bool ordered)
        : field(IndexedFields::of(core.reader)) {
        if (key == nullptr) return;
        if (!field.is_text()) {
            code = exact_code(field.fields[0].kind, key);
            return;
        }
        text = static_cast<const char*>(key);
        code = ordered ? order_code(text) : hash_text(text);
    }
    /// Null if the code says all.
    template <bool Below> [[nodiscard]] KeyTest test() const {
        const auto call = [](const void* sought, const Column& column, Slot slot) {
            const auto& self = *static_cast<const SoughtKey*>(sought);
            const std::string_view held = self.field.text(column, slot);
            return Below ? held < self.text : held == self.text;
        };
        return field.is_text() ? KeyTest{call, this} : KeyTest{};
    }

    IndexedFields field;
    std::uint64_t code = 0;
    std::string_view text;
};

}  // namespace

KeyReader ordering_by_field(Storage& storage, Entity component, const char* field) {
    return field_index_spec(storage, component, FieldIndex::Kind::order, {&field, 1}, 0).reader;
}

FieldIndex::FieldIndex(World& world, Entity component, Kind kind,
                       std::span<const char* const> fields, double cell)
    : kind_(kind),
      handle_(make_field_index(Internals::storage(world), component, kind, fields, cell)) {}

IndexCore& FieldIndex::core(Kind needed) const {
    constexpr const char* names[] = {"a hash", "an ordered", "a spatial"};
    if (kind_ == needed) return handle_.core();
    handle_.storage().fail(ErrorCode::invalid_argument,
                           std::string{"This search needs "} + names[static_cast<int>(needed)] +
                               " index, but was given " + names[static_cast<int>(kind_)] + " one.");
}

Entity FieldIndex::find(const void* key) const {
    IndexCore& index = core(Kind::hash);
    const SoughtKey sought{index, key, false};
    return sought.field.is_text() ? hash_find(index, sought.code, sought.test<false>())
                                  : hash_find(index, sought.code);
}

EntityList FieldIndex::all(const void* key) const {
    IndexCore& index = core(Kind::hash);
    const SoughtKey sought{index, key, false};
    EntityList found{index.storage};
    hash_list(index, sought.code, sought.test<false>(), found);
    return found;
}

EntityList FieldIndex::range(const void* low, const void* high) const {
    IndexCore& index = core(Kind::order);
    const SoughtKey keys[] = {{index, low, true}, {index, high, true}};
    const OrderBound from{keys[0].code, keys[0].test<true>()};
    const OrderBound to{keys[1].code, keys[1].test<true>()};
    EntityList found{index.storage};
    order_list(index, low != nullptr ? &from : nullptr, high != nullptr ? &to : nullptr, found);
    return found;
}

EntityList FieldIndex::within(const double* centre, double radius) const {
    EntityList found{handle_.storage()};
    space_within(core(Kind::space), centre, radius, found);
    return found;
}

EntityList FieldIndex::in_box(const double* low, const double* high) const {
    EntityList found{handle_.storage()};
    space_in_box(core(Kind::space), low, high, found);
    return found;
}

Region FieldIndex::region(const double* point, const double* high, double radius) const {
    const std::uint32_t axes = IndexedFields::of(core(Kind::space).reader).count;
    double corners[2][3] = {};
    std::copy_n(point, axes, corners[0]);
    if (high != nullptr) std::copy_n(high, axes, corners[1]);
    return {handle_, corners[0], high != nullptr ? corners[1] : nullptr, radius};
}

EntityList FieldIndex::nearest(const double* centre, std::size_t count, double radius) const {
    EntityList found{handle_.storage()};
    space_nearest(core(Kind::space), centre, count, radius, found);
    return found;
}

}  // namespace weft::detail
