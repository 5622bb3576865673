// Works out how one shape becomes another.

#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/converter.hpp"

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/enums.hpp"
#include "reflect/parked_type.hpp"

namespace weft::detail {
namespace {

std::span<const ShapeField> members_of(const Shape& record) {
    return {record.fields, record.field_count};
}

const ShapeField* member_named(const Shape& record, std::string_view name) {
    const auto members = members_of(record);
    const auto found = std::ranges::find(members, name, &ShapeField::name);
    return found != members.end() ? &*found : nullptr;
}

bool has_members_of(const Shape& record, const Shape& other) {
    const Shape& plain = innermost_stand_in(other);
    return plain.kind == ShapeKind::record && record.field_count == plain.field_count &&
           std::ranges::all_of(members_of(record), [&](const ShapeField& field) {
               const ShapeField* twin = member_named(plain, field.name);
               return twin != nullptr && innermost_stand_in(*twin->shape).kind ==
                                             innermost_stand_in(*field.shape).kind;
           });
}

bool is_arithmetic(const Shape& shape) { return shape.kind <= ShapeKind::boolean; }

bool has_positions(const Shape& record) {
    return record.name == pair_name || record.name == tuple_name;
}

// Whether a list has more levels than a shape that is to hold its elements.
bool is_list_of(const Shape& list, const Shape& element) {
    constexpr int deepest = 64;
    const Shape* outer = &innermost_stand_in(list);
    const Shape* inner = &innermost_stand_in(element);
    for (int depth = 0; depth < deepest && is_list(outer->kind) && is_list(inner->kind); ++depth) {
        outer = &innermost_stand_in(*outer->element);
        inner = &innermost_stand_in(*inner->element);
    }
    return is_list(outer->kind);
}

std::string spell_kind(const Shape& shape) {
    return std::string{shape.container != nullptr ? container_name(shape.container->kind)
                                                  : kind_name(shape.kind)};
}

std::string spell_change(const Converter::Plan& plan) {
    return plan.place + " was " + spell_kind(*plan.from) + " and is now " + spell_kind(*plan.to);
}

// A number is named by its type, so one that was widened is found by being the only one of its
// sort.
std::size_t alternative_for(const Shape& variant, std::string_view name, const Shape& old) {
    const std::size_t count = variant.container->part_count;
    std::size_t found = find_alternative(variant, name);
    if (found != count || !is_arithmetic(old) || is_named_enum(old)) return found;
    std::size_t alike = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Shape& part = part_shape(variant, i);
        if (!is_named_enum(part) &&
            (is_real(old.kind) ? is_real(part.kind) : is_integer(part.kind))) {
            found = i;
            ++alike;
        }
    }
    return alike == 1 ? found : count;
}

}  // namespace

Converter::Plan& Converter::plan(const Shape& from, const Shape& to, std::string place) {
    return plans_.try_emplace({&from, &to, place}, Plan{&from, &to, place}).first->second;
}

std::string_view Converter::current_name(std::string_view old) const {
    const auto renamed = std::ranges::find(rules_.renames, old, &MigrationRules::Rename::saved);
    if (renamed != rules_.renames.end()) return renamed->current;
    const auto step = std::ranges::find(rules_.steps, old, &MigrationRules::Step::saved_name);
    return step != rules_.steps.end() ? step->to->name : old;
}

std::string_view Converter::current_member(const Shape& owner, std::string_view old) const {
    if (rules_.renames.empty()) return old;
    const std::string whole = std::string{owner.name} + '.' + std::string{old};
    const auto renamed = std::ranges::find(rules_.renames, whole, &MigrationRules::Rename::saved);
    if (renamed == rules_.renames.end()) return old;
    return renamed->current.substr(renamed->current.rfind('.') + 1);
}

const MigrationRules::Step* Converter::find_migration(const Plan& plan) const {
    const Shape& from = *plan.from;
    if (from.kind != ShapeKind::record ||
        (from.name == innermost_stand_in(*plan.to).name && has_members_of(from, *plan.to)))
        return nullptr;
    const auto found = std::ranges::find_if(rules_.steps, [&](const MigrationRules::Step& step) {
        return step.saved_name == from.name && step.to->name == plan.to->name &&
               step.to->size == plan.to->size && plan.to->ops != nullptr &&
               has_members_of(from, *step.from);
    });
    return found != rules_.steps.end() ? &*found : nullptr;
}

bool Converter::refuse_change(const Plan& plan) {
    return report_.refuse(spell_change(plan) +
                          ". Give the field another name, or give WEFT_PLUGIN a migration.");
}

bool Converter::delegate(Plan& step, Way way, const Shape& from, const Shape& to) {
    step.parts = {{&plan(from, to, step.place)}};
    step.way = way;
    return true;
}

bool Converter::prepare(Plan& step) {
    const Shape& from = *step.from;
    const Shape& to = *step.to;
    const ContainerKind was = container_kind(from);
    const ContainerKind now = container_kind(to);
    if (from.kind == ShapeKind::codec && !is_choice(from))
        return delegate(step, &Converter::from_stand_in, *from.element, to);
    if ((step.migration = find_migration(step)) != nullptr) {
        report_.note(step.place + " was migrated from an earlier " + std::string{from.name} + '.');
        delegate(step, &Converter::migrate, from, *step.migration->from);
        return match_fields(*step.parts[0].plan);
    }
    if (to.kind == ShapeKind::codec && !is_choice(to) && !has_keys(to))
        return delegate(step, &Converter::to_stand_in, from, *to.element);
    if (now == ContainerKind::variant) return match_alternatives(step);
    if (was == ContainerKind::variant) return refuse_change(step);
    if (was == ContainerKind::optional) {
        if (now == was)
            return delegate(step, &Converter::to_choice, part_shape(from, 0), part_shape(to, 0));
        if (is_list(innermost_stand_in(to).kind) && !is_list_of(from, to))
            return delegate(step, &Converter::from_stand_in, *from.element, to);
        report_.note(spell_change(step) + "; where it was empty, it has its default.");
        return delegate(step, &Converter::from_optional, part_shape(from, 0), to);
    }
    if (now == ContainerKind::optional) {
        report_.note(spell_change(step) + "; it was converted.");
        if (is_list_of(from, part_shape(to, 0)))
            return delegate(step, &Converter::to_stand_in, from, *to.element);
        return delegate(step, &Converter::to_choice, from, part_shape(to, 0));
    }
    if (is_list(from.kind) && has_keys(to))
        return delegate(step, &Converter::to_entries, *from.element, entry_shape(to));
    if (is_list(from.kind) && is_list(to.kind))
        return delegate(step, &Converter::to_list, *from.element, *to.element);
    if (from.kind == ShapeKind::record && to.kind == ShapeKind::record) return match_fields(step);
    return prepare_leaf(step);
}

bool Converter::prepare_leaf(Plan& step) {
    const Shape& from = *step.from;
    const Shape& to = *step.to;
    if (is_named_enum(to) && (is_named_enum(from) || from.kind == ShapeKind::string)) {
        step.way = &Converter::to_enum;
    } else if (from.kind == to.kind && from.size == to.size) {
        step.way = &Converter::copy;
    } else if (is_arithmetic(from) && is_arithmetic(to)) {
        report_.note(spell_change(step) + "; it was converted.");
        step.way = &Converter::to_number;
    }
    return step.way != nullptr || refuse_change(step);
}

bool Converter::match_fields(Plan& step) {
    const Shape& to = *step.to;
    const auto old_fields = members_of(*step.from);
    const std::string owner = has_positions(to) ? step.place : std::string{to.name};
    const bool by_position = has_positions(to) && std::ranges::none_of(old_fields, [&](auto& old) {
                                 return member_named(to, old.name) != nullptr;
                             });
    std::vector<bool> filled(to.field_count);
    step.parts.clear();
    for (const ShapeField& old : old_fields) {
        const ShapeField* field = member_named(to, current_member(to, old.name));
        if (field == nullptr) field = member_named(to, old.name);
        if (by_position && step.parts.size() < to.field_count)
            field = &to.fields[step.parts.size()];
        if (field == nullptr) {
            if (report_.lose(owner + " no longer has the field \"" + std::string{old.name} + "\"."))
                continue;
            return false;
        }
        const std::string place = owner + '.' + std::string{field->name};
        const auto index = static_cast<std::size_t>(field - to.fields);
        if (filled[index])
            return report_.refuse("Two old fields would go into " + place + ". Check the aliases.");
        filled[index] = true;
        step.parts.push_back({&plan(*old.shape, *field->shape, place), old.offset, field->offset});
    }
    for (std::size_t i = 0; i < to.field_count; ++i) {
        if (!filled[i])
            report_.note(owner + '.' + std::string{to.fields[i].name} +
                         " is new, and has its default.");
    }
    step.way = &Converter::to_fields;
    return true;
}

bool Converter::match_alternatives(Plan& step) {
    const Shape& to = *step.to;
    const auto add = [&](std::string_view name, const Shape& old) {
        const std::size_t count = to.container->part_count;
        std::size_t part = find_alternative(to, current_name(name));
        if (part == count) part = alternative_for(to, name, old);
        step.parts.push_back(
            {part != count ? &plan(old, part_shape(to, part), step.place) : nullptr, 0, part});
    };
    if (const ContainerOps* old = step.from->container;
        container_kind(*step.from) == ContainerKind::variant) {
        for (const ShapeField& part : std::span{old->parts, old->part_count})
            add(part.name, *part.shape);
    } else {
        add(step.from->name.empty() ? spell_kind(*step.from) : step.from->name, *step.from);
        if (step.parts[0].plan == nullptr) return refuse_change(step);
        report_.note(spell_change(step) + "; it was converted.");
    }
    step.way = &Converter::to_choice;
    return true;
}

}  // namespace weft::detail

#endif
