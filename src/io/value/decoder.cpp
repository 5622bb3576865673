#include "io/value/decoder.hpp"

#include "base/reals.hpp"

namespace weft::detail::io {
namespace {

/// Whether the two have fields of the same names and kinds, in any order.
bool same_fields(const SavedShape& saved, const Shape& outer) {
    const Shape& shape = behind_codecs(outer);
    if (shape.kind != ShapeKind::record || saved.fields.size() != shape.field_count) return false;
    return std::ranges::all_of(saved.fields, [&](const SavedShape::Field& old) {
        const ShapeField* field = find_field(shape, old.name);
        return field != nullptr && behind_codecs(*field->shape).kind == old.shape->kind;
    });
}

}  // namespace

Decoder::Plan& Decoder::plan(const SavedShape& saved, const Shape& shape, std::string place) {
    const auto [found, added] =
        plans_.try_emplace({&saved, &shape, place}, Plan{&saved, &shape, place});
    if (added) reading_.charge(2, sizeof(Plan) + place.size());
    return found->second;
}

const Migration* Decoder::find_migration(const SavedShape& saved, const Shape& shape) const {
    if (!saved.is_record()) return nullptr;
    if (saved.name == behind_codecs(shape).name && same_fields(saved, shape)) return nullptr;
    for (const Migration& migration : reading_.options.migrations) {
        // A run-time component of the same name is not the C++ type that the function writes.
        if (migration.saved_name == saved.name && migration.to->name == shape.name &&
            migration.to->size == shape.size && shape.ops != nullptr &&
            same_fields(saved, *migration.from)) {
            return &migration;
        }
    }
    return nullptr;
}

std::string Decoder::change_in(const Plan& plan) {
    const Shape& shape = *plan.shape;
    return plan.place + " was saved as " + std::string{kind_name(*plan.saved)} + " and is now " +
           std::string{shape.container != nullptr ? container_name(shape.container->kind)
                                                  : kind_name(shape.kind)};
}

void Decoder::refuse_change(const Plan& plan) const {
    refuse(change_in(plan) + ". Add a migration" +
           (reading_.options.migrations.empty()
                ? "."
                : ": none of those given has the saved name and the saved fields."));
}

void Decoder::prepare(Plan& step) {
    const SavedShape& saved = *step.saved;
    const Shape& shape = *step.shape;
    step.migration = find_migration(saved, shape);
    if (step.migration != nullptr) {
        Plan& old = plan(saved, *step.migration->from, step.place);
        if (!old.ready) match_fields(old, *old.shape);
        old.ready = true;
        step.parts = {{&old, 0}};
        reading_.note(step.place + " was migrated from an earlier " + quote(saved.name) + ".");
    } else if (shape.container != nullptr) {
        prepare_container(step);
    } else if (shape.kind == ShapeKind::codec) {
        step.parts = {{&plan(saved, *shape.element, step.place), 0}};
    } else if (is_list(saved.kind) && is_list(shape.kind) &&
               (saved.container == ContainerKind::other || !is_deeper_list(saved, shape))) {
        step.parts = {{&plan(*saved.element, *shape.element, step.place), 0}};
    } else if (saved.container == ContainerKind::optional) {
        step.parts = {{&plan(*saved.element, shape, step.place)}};
        step.way = Plan::Way::unwrap;
        reading_.note(change_in(step) + "; where it was empty, it has its default.");
    } else if (saved.is_record() && shape.kind == ShapeKind::record) {
        match_fields(step, shape);
    } else if (is_named_enum(shape) &&
               (!saved.enumerators.empty() || saved.kind == ShapeKind::string)) {
        prepare_enum(step);
    } else if (saved.kind != shape.kind || saved.container == ContainerKind::variant) {
        if (!is_number(saved.kind) || !is_number(shape.kind)) refuse_change(step);
        reading_.note(change_in(step) + "; it was converted.");
    } else if (shape.kind == ShapeKind::opaque && saved.count != shape.size) {
        refuse(step.place + " was saved with " + std::to_string(saved.count) +
               " bytes and now has " + std::to_string(shape.size) +
               ". Give the new field another name.");
    }
    step.ready = true;
}

void Decoder::match_fields(Plan& step, const Shape& shape) {
    const bool positional = is_positional(shape.name);
    const std::string owner = positional ? step.place : std::string{shape.name};
    const std::string prefix = owner + ".";
    // A pair may have been a tuple, or a record that a codec made of a map's entry.
    const bool by_position =
        positional && std::ranges::none_of(step.saved->fields, [&](const SavedShape::Field& old) {
            return find_field(shape, old.name) != nullptr;
        });
    std::vector<bool> filled(shape.field_count);
    reading_.charge(step.saved->fields.size(), sizeof(Plan::Part));
    for (const SavedShape::Field& old : step.saved->fields) {
        const ShapeField* field = find_field(shape, reading_.current_field(shape.name, old.name));
        if (field == nullptr) field = find_field(shape, old.name);
        if (by_position && step.parts.size() < shape.field_count)
            field = &shape.fields[step.parts.size()];
        if (field == nullptr) {
            reading_.unknown(owner + " no longer has the field " + quote(old.name) +
                             reading_.alias_advice(prefix + std::string{old.name}));
            step.parts.push_back({nullptr, 0});
            continue;
        }
        const std::string place = prefix + std::string{field->name};
        const auto index = static_cast<std::size_t>(field - shape.fields);
        if (filled[index])
            refuse("two saved fields would load into " + place + ". Check the aliases.");
        filled[index] = true;
        step.parts.push_back({&plan(*old.shape, *field->shape, place), field->offset, index});
    }
    for (std::size_t i = 0; i < shape.field_count; ++i) {
        if (filled[i]) continue;
        reading_.note(prefix + std::string{shape.fields[i].name} + " is new, and has its default.");
    }
}

void Decoder::decode(ByteReader& in, Plan& plan, void* value, int depth) {
    if (!plan.ready) prepare(plan);
    const Shape& shape = *plan.shape;
    if (plan.migration != nullptr) {
        const ScratchValue old{*plan.migration->from};
        decode(in, *plan.parts[0].plan, old.get(), depth);
        return plan.migration->convert(old.get(), value);
    }
    if (plan.way == Plan::Way::by_name) return decode_enum(in, plan, value);
    if (plan.way == Plan::Way::unwrap) {
        check_depth(++depth);
        if (in.flag()) decode(in, *plan.parts[0].plan, value, depth);
        return;
    }
    switch (shape.kind) {
        case ShapeKind::entity: return store_as(value, map_(in.entity()));
        case ShapeKind::string: {
            const std::string_view text = in.text();
            reading_.charge(text.size(), 1);
            static_cast<std::string*>(value)->assign(text);
            return;
        }
        case ShapeKind::opaque: std::memcpy(value, in.raw(shape.size).data(), shape.size); return;
        case ShapeKind::array:
        case ShapeKind::vector: return decode_list(in, plan, value, depth + 1);
        case ShapeKind::codec:
            if (shape.container != nullptr) return decode_container(in, plan, value, depth + 1);
            if (edit_stand_in(shape, value, [&](void* inner) {
                    decode(in, *plan.parts[0].plan, inner, depth);
                })) {
                return;
            }
            refuse("the codec of " + plan.place + " does not accept the saved value.");
        case ShapeKind::record: decode_fields(in, plan, value, depth + 1); return;
        default: decode_number(in, plan, value);
    }
}

bool Decoder::decode_fields(ByteReader& in, const Plan& plan, void* value, int depth) {
    check_depth(depth);
    if (plan.parts.empty()) in.below(1);
    const ContainerOps* tuple = plan.shape->container;
    bool whole = true;
    for (std::size_t i = 0; i < plan.parts.size(); ++i) {
        const Plan::Part part = plan.parts[i];
        if (part.plan == nullptr) {
            skip(in, *plan.saved->fields[i].shape, depth);
            continue;
        }
        const std::size_t dropped = dropped_;
        void* field = tuple != nullptr ? tuple->select(value, part.position)
                                       : byte_offset(value, part.offset);
        decode(in, *part.plan, field, depth);
        if (part.position == 0) whole = dropped_ == dropped;
    }
    return whole;
}

void Decoder::decode_number(ByteReader& in, const Plan& plan, void* value) {
    const ShapeKind from = plan.saved->kind;
    const ShapeKind to = plan.shape->kind;
    const Bytes bytes = in.raw(plan.saved->count);
    if (from == ShapeKind::boolean && bytes[0] > std::byte{1})
        malformed("a bool is neither 0 nor 1");
    if (from == to) return copy_number(value, bytes.data(), bytes.size());

    char saved[8] = {};
    copy_number(saved, bytes.data(), bytes.size());
    Integer integer;
    double real = 0;
    if (is_real(from)) {
        real = from == ShapeKind::f32 ? load_as<float>(saved) : load_as<double>(saved);
    } else {
        integer = load_integer(from, saved);
        real = integer.real();
    }
    if (is_real(to)
            ? store_real(to, value, real)
            : (!is_real(from) || to_integer(real, integer)) && store_integer(to, value, integer)) {
        return;
    }
    refuse(plan.place + " was saved as " + (is_real(from) ? real_text(real) : to_text(integer)) +
           ", which does not fit its new type, " + std::string{kind_name(to)} +
           ". Add a migration.");
}

void Decoder::decode_list(ByteReader& in, const Plan& plan, void* value, int depth) {
    check_depth(depth);
    const SavedShape& saved = *plan.saved;
    const std::size_t count = read_length(in, saved);
    const Elements elements = refill(*plan.shape, value, count, reading_);
    if (count > elements.size()) {
        reading_.unknown(plan.place + " has no room for what was saved after its first " +
                         std::to_string(elements.size()) + " elements");
    } else if (count < elements.size()) {
        reading_.note(plan.place + " has grown, and its new elements have their defaults.");
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (i < elements.size()) {
            decode(in, *plan.parts[0].plan, elements[i], depth);
        } else {
            skip(in, *saved.element, depth);
        }
    }
}

}  // namespace weft::detail::io
