// Reads saved values into optionals, variants, tuples, sets and maps.

#include "io/value/decoder.hpp"

namespace weft::detail::io {

bool Decoder::is_deeper_list(const SavedShape& saved, const Shape& shape) {
    const SavedShape* old = &saved;
    const Shape* now = &behind_codecs(shape);
    // Either may be a list of itself.
    for (int depth = 0; depth < max_depth && is_list(old->kind) && is_list(now->kind); ++depth) {
        old = old->element;
        now = &behind_codecs(*now->element);
    }
    return is_list(old->kind);
}

std::size_t Decoder::match_alternative(const Shape& variant, std::string_view name,
                                       const SavedShape& saved) const {
    const ContainerOps& ops = *variant.container;
    std::size_t found = current_alternative(reading_, variant, name);
    if (found != ops.part_count || !is_number(saved.kind) || !saved.enumerators.empty())
        return found;
    // A number is named by its type, which may have been widened.
    for (std::size_t i = 0; i < ops.part_count; ++i) {
        const Shape& part = *ops.parts[i].shape;
        if (is_named_enum(part) ||
            !(is_integer(part.kind) ? is_integer(saved.kind)
                                    : is_real(part.kind) && is_real(saved.kind)))
            continue;
        if (found != ops.part_count) return ops.part_count;
        found = i;
    }
    return found;
}

void Decoder::prepare_variant(Plan& step) {
    const SavedShape& saved = *step.saved;
    const Shape& shape = *step.shape;
    const auto add = [&](std::string_view name, const SavedShape& old) {
        const std::size_t part = match_alternative(shape, name, old);
        const bool found = part != shape.container->part_count;
        step.parts.push_back(
            {found ? &plan(old, part_shape(shape, part), step.place) : nullptr, 0, part});
    };
    if (saved.container == ContainerKind::variant) {
        reading_.charge(saved.fields.size(), sizeof(Plan::Part));
        for (const SavedShape::Field& old : saved.fields) add(old.name, *old.shape);
        return;
    }
    add(saved.name.empty() ? kind_name(saved) : saved.name, saved);
    if (step.parts[0].plan == nullptr) refuse_change(step);
    step.way = Plan::Way::wrap;
}

void Decoder::prepare_container(Plan& step) {
    const SavedShape& saved = *step.saved;
    const Shape& shape = *step.shape;
    const ContainerKind kind = container_kind(shape);
    if (kind == ContainerKind::variant) {
        prepare_variant(step);
    } else if (kind == ContainerKind::tuple) {
        if (!saved.is_record()) refuse_change(step);
        match_fields(step, *shape.element);
    } else if (kind == ContainerKind::optional && saved.container != kind &&
               !is_deeper_list(saved, part_shape(shape, 0))) {
        step.parts = {{&plan(saved, part_shape(shape, 0), step.place)}};
        step.way = Plan::Way::wrap;
    } else {
        if (!is_list(saved.kind)) refuse_change(step);
        step.parts = {{&plan(*saved.element, entry_shape(shape), step.place)}};
    }
    if (step.way == Plan::Way::wrap) reading_.note(change_in(step) + "; it was converted.");
}

void Decoder::decode_optional(ByteReader& in, const Plan& plan, void* value, int depth) {
    const ContainerOps& ops = *plan.shape->container;
    const std::size_t count = plan.way == Plan::Way::wrap ? 1 : read_length(in, *plan.saved);
    if (count > 1) reading_.unknown(plan.place + " has no room for more than one saved element");
    ops.clear(value);
    if (count == 0) return;
    const std::size_t dropped = dropped_;
    decode(in, *plan.parts[0].plan, ops.select(value, 0), depth);
    if (dropped_ != dropped && is_named_enum(*ops.parts[0].shape)) ops.clear(value);
    for (std::size_t i = 1; i < count; ++i) skip(in, *plan.saved->element, depth);
}

void Decoder::decode_variant(ByteReader& in, const Plan& plan, void* value, int depth) {
    const std::size_t saved = plan.way == Plan::Way::wrap ? 0 : in.below(plan.parts.size());
    const Plan::Part part = plan.parts[saved];
    if (part.plan != nullptr)
        return decode(in, *part.plan, plan.shape->container->select(value, part.position), depth);
    const SavedShape::Field& old = plan.saved->fields[saved];
    reading_.unknown(plan.place + " no longer has the alternative " + quote(old.name) +
                     reading_.alias_advice(old.name));
    ++dropped_;
    skip(in, *old.shape, depth);
}

void Decoder::decode_entries(ByteReader& in, const Plan& plan, void* value, int depth) {
    const Shape& shape = *plan.shape;
    const std::size_t count = read_length(in, *plan.saved);
    empty_for_entries(shape, value, count, reading_);
    if (count == 0) return;
    Plan& each = *plan.parts[0].plan;
    ScratchValue entry{entry_shape(shape)};
    if (!each.ready) prepare(each);
    // Unless a migration or a codec takes the whole entry, its key is read apart from its value.
    const bool apart = container_kind(shape) == ContainerKind::map && each.migration == nullptr &&
                       each.way == Plan::Way::direct;
    for (std::size_t i = 0; i < count; ++i, entry.reset()) {
        const std::size_t dropped = dropped_;
        bool whole = true;
        if (apart) {
            whole = decode_fields(in, each, entry.get(), depth + 1);
        } else {
            decode(in, each, entry.get(), depth);
            whole = dropped_ == dropped;
        }
        // A key that lost an enumerator would stand for another.
        if (whole && !insert_entry(shape, value, entry.get()))
            report_repeated_key(reading_, shape, plan.place);
    }
}

void Decoder::decode_container(ByteReader& in, const Plan& plan, void* value, int depth) {
    check_depth(depth);
    switch (container_kind(*plan.shape)) {
        case ContainerKind::optional: return decode_optional(in, plan, value, depth);
        case ContainerKind::variant: return decode_variant(in, plan, value, depth);
        case ContainerKind::tuple: decode_fields(in, plan, value, depth); return;
        default: decode_entries(in, plan, value, depth);
    }
}

}  // namespace weft::detail::io
