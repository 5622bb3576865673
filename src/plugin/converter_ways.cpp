// Carries out a Converter's plans.

#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "base/reals.hpp"
#include "plugin/converter.hpp"
#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/enums.hpp"
#include "reflect/parked_type.hpp"
#include "reflect/scratch_value.hpp"

namespace weft::detail {

bool Converter::copy(Plan& plan, const void* old, void* made) {
    assign_value(*plan.to, made, old);
    return true;
}

bool Converter::migrate(Plan& plan, const void* old, void* made) {
    const ScratchValue earlier{*plan.migration->from};
    if (!convert(*plan.parts[0].plan, old, earlier.get())) return false;
    plan.migration->convert(plan.migration->context, earlier.get(), made);
    return true;
}

bool Converter::from_stand_in(Plan& plan, const void* old, void* made) {
    bool fine = false;
    read_stand_in(*plan.from, old, [&](const void* stand_in) {
        fine = convert(*plan.parts[0].plan, stand_in, made);
    });
    return fine;
}

bool Converter::to_stand_in(Plan& plan, const void* old, void* made) {
    bool fine = false;
    const bool accepted = edit_stand_in(*plan.to, made, [&](void* stand_in) {
        fine = convert(*plan.parts[0].plan, old, stand_in);
    });
    return fine &&
           (accepted || report_.refuse(plan.place + " does not accept an old value. Give the "
                                                    "field another name, or change its Codec."));
}

bool Converter::from_optional(Plan& plan, const void* old, void* made) {
    const void* held = only_item(*plan.from, old).value;
    return held == nullptr || convert(*plan.parts[0].plan, held, made);
}

bool Converter::to_choice(Plan& plan, const void* old, void* made) {
    const ContainerOps& ops = *plan.to->container;
    const ContainerItem held = container_kind(*plan.from) == ops.kind
                                   ? only_item(*plan.from, old)
                                   : ContainerItem{0, old, nullptr};
    if (ops.kind == ContainerKind::optional) ops.clear(made);
    if (held.value == nullptr) return true;
    const Plan::Part part = plan.parts[held.part];
    if (part.plan == nullptr) {
        ++dropped_;
        return report_.lose(plan.place + " no longer has the alternative \"" +
                            std::string{plan.from->container->parts[held.part].name} + "\".");
    }
    const std::size_t dropped = dropped_;
    if (!convert(*part.plan, held.value, ops.select(made, part.to))) return false;
    if (dropped_ != dropped && ops.kind == ContainerKind::optional && is_named_enum(*part.plan->to))
        ops.clear(made);
    return true;
}

bool Converter::to_entries(Plan& plan, const void* old, void* made) {
    Plan& each = *plan.parts[0].plan;
    const Elements elements{*plan.from, old};
    plan.to->container->clear(made);
    ScratchValue entry{*each.to};
    for (std::size_t i = 0; i < elements.size(); ++i, entry.reset()) {
        std::size_t dropped = dropped_;
        if (!convert(each, elements[i], entry.get())) return false;
        // A key that lost an enumerator would stand for another. A map's value may lose one.
        if (dropped_ != dropped && container_kind(*plan.to) == ContainerKind::map &&
            each.way == &Converter::to_fields) {
            const Plan::Part key = each.parts[0];
            dropped = dropped_;
            convert(*key.plan, byte_offset(elements[i], key.from),
                    byte_offset(entry.get(), key.to));
        }
        if (dropped_ == dropped && !insert_entry(*plan.to, made, entry.get()) &&
            !report_.lose(plan.place + " has lost an entry whose key it already held."))
            return false;
    }
    return true;
}

bool Converter::to_list(Plan& plan, const void* old, void* made) {
    const Elements from{*plan.from, old};
    if (const VectorOps* vector = plan.to->vector) {
        vector->resize(made, 0);
        vector->resize(made, from.size());
    }
    const Elements to{*plan.to, made};
    if (to.size() > from.size())
        report_.note(plan.place + " has grown, and its new elements have their defaults.");
    for (std::size_t i = 0; i < std::min(from.size(), to.size()); ++i) {
        if (!convert(*plan.parts[0].plan, from[i], to[i])) return false;
    }
    return to.size() >= from.size() ||
           report_.lose(plan.place + " has no room for what came after its first " +
                        std::to_string(to.size()) + " elements.");
}

bool Converter::to_fields(Plan& plan, const void* old, void* made) {
    return std::ranges::all_of(plan.parts, [&](const Plan::Part& part) {
        return convert(*part.plan, byte_offset(old, part.from), byte_offset(made, part.to));
    });
}

bool Converter::to_enum(Plan& plan, const void* old, void* made) {
    const Shape& to = *plan.to;
    bool fine = true;
    bool matched = false;
    std::uint64_t bits = 0;
    const auto add = [&](std::string_view name) {
        const ShapeEnumerator* now = enumerator_named(to, current_member(to, name));
        if (now == nullptr) now = enumerator_named(to, name);
        matched |= now != nullptr;
        bits |= now != nullptr ? now->bits : 0;
        fine = fine && (now != nullptr ||
                        report_.lose(plan.place + " was \"" + std::string{name} + "\", which " +
                                     std::string{to.name} + " no longer has."));
    };
    if (plan.from->kind == ShapeKind::string) {
        for_each_piece(*static_cast<const std::string*>(old), '|', add);
    } else if (!for_each_enum_name(*plan.from, old, add)) {
        return to_number(plan, old, made);
    }
    if (matched) store_integer(to.kind, made, integer_from_bits(to.kind, bits));
    dropped_ += matched ? 0 : 1;
    return fine;
}

bool Converter::to_number(Plan& plan, const void* old, void* made) {
    const ShapeKind from = plan.from->kind;
    const ShapeKind to = plan.to->kind;
    Integer whole = is_real(from) ? Integer{} : load_integer(from, old);
    const double real = from == ShapeKind::f32   ? load_as<float>(old)
                        : from == ShapeKind::f64 ? load_as<double>(old)
                                                 : whole.real();
    if (is_real(to)) {
        if (store_real(to, made, real)) return true;
    } else if ((!is_real(from) || to_integer(real, whole)) && store_integer(to, made, whole)) {
        return true;
    }
    return report_.refuse(plan.place + " is " + (is_real(from) ? real_text(real) : to_text(whole)) +
                          ", which does not fit its new type, " + std::string{kind_name(to)} +
                          ". Give the field another name, or give WEFT_PLUGIN a migration.");
}

}  // namespace weft::detail

#endif
