#pragma once

// Finds the first thing wrong with a callback, so that it fails on one static_assert and nothing
// that depends on it is compiled.

#include <weft/detail/schedule/signature.hpp>

namespace weft::detail {

enum class Misuse : std::uint8_t {
    none,
    /// The parameter's own type has said what is wrong.
    reported,
    no_signature,
    copied_service,
    pointed_service,
    qualified_service,
    pair_resource,
    world_in_loop,
    component_in_run,
    component_in_raw,
    writing_condition,
    condition_result,
    written_entity,
    pair_parameter,
    span_in_each,
    not_a_span,
    tag_span,
    term_count,
    term_mismatch,
    parameter_form,
};

template <Misuse M, class Function> struct Refusal {
    static_assert(M != Misuse::no_signature,
                  "weft: a system's access comes from its parameters' types, so its callback needs "
                  "one fixed signature. Spell out each type, with no auto and no overloads.");
    static_assert(M != Misuse::copied_service,
                  "weft: a system takes the World, or its Commands, by reference.");
    static_assert(M != Misuse::pointed_service,
                  "weft: a pointer stands for an optional component. Take World& and Commands& by "
                  "reference, and Entity, Time, Res and the like by value.");
    static_assert(M != Misuse::qualified_service,
                  "weft: name the type in a Res or a Lookup as T or const T, without & or *.");
    static_assert(M != Misuse::pair_resource, "weft: a Pair cannot be a resource.");
    static_assert(M != Misuse::world_in_loop,
                  "weft: a system that takes a World& runs alone and once a step. Add it with "
                  "run(), or change the world through Commands&.");
    static_assert(M != Misuse::component_in_run,
                  "weft: a system added with run() takes Query, Lookup, Res, Inbox, Outbox, "
                  "Commands&, Time and World&. For components, use each().");
    static_assert(M != Misuse::component_in_raw,
                  "weft: spans_raw() gives components through a const RawSpan&.");
    static_assert(M != Misuse::writing_condition,
                  "weft: a run condition only reads. It takes Res<const T>, Lookup<const T>, Time "
                  "and const World&.");
    static_assert(M != Misuse::condition_result, "weft: a run condition must return a bool.");
    static_assert(M != Misuse::written_entity,
                  "weft: a system cannot change which entities it is called for. Take them by "
                  "value or by const reference.");
    static_assert(M != Misuse::pair_parameter,
                  "weft: a Pair's callback is given its value. Name the terms, as in "
                  "each<Pair<R, T>>(...), and take the value's type.");
    static_assert(M != Misuse::span_in_each,
                  "weft: each() calls a system for one entity at a time. For spans, use spans().");
    static_assert(M != Misuse::not_a_span,
                  "weft: a system over spans takes each component as a std::span<T> or a "
                  "FieldSpans<T>, and the entities as a std::span<const Entity>.");
    static_assert(M != Misuse::tag_span,
                  "weft: a tag has no values to make a span of. Give the system with<T>().");
    static_assert(M != Misuse::term_count,
                  "weft: a system that names its terms needs one parameter for each, in order.");
    static_assert(M != Misuse::term_mismatch,
                  "weft: a parameter does not suit the term that the system names in its place. "
                  "Keep their order, and give a const term a const parameter.");
    static_assert(M != Misuse::parameter_form,
                  "weft: a system cannot take a parameter by &&, or by value if it cannot be "
                  "copied. Take it as T& or const T&.");
};

template <class Plain> inline constexpr Misuse service_misuse = Misuse::none;
template <class T>
inline constexpr Misuse service_misuse<Lookup<T>> =
    std::is_reference_v<T> || std::is_pointer_v<T> ? Misuse::qualified_service : Misuse::none;
template <class T>
inline constexpr Misuse service_misuse<Res<T>> =
    is_pair<T> ? Misuse::pair_resource : service_misuse<Lookup<T>>;
template <class Event>
inline constexpr Misuse service_misuse<Inbox<Event>> =
    sizeof(EventCheck<Event>) != 0 && is_event<Event> ? Misuse::none : Misuse::reported;
template <class Event>
inline constexpr Misuse service_misuse<Outbox<Event>> = service_misuse<Inbox<Event>>;

template <Form F, bool Named, class P> constexpr Misuse parameter_misuse() {
    using Plain = std::remove_cvref_t<P>;
    using Pointee = std::remove_cv_t<std::remove_pointer_t<Plain>>;
    if constexpr (service_misuse<Plain> != Misuse::none) {
        return service_misuse<Plain>;
    } else if constexpr (IsService<P>) {
        constexpr Parameter parameter = parameter_for<F, P>();
        constexpr Need need = parameter.need;
        if ((need == Need::world || need == Need::commands) && !std::is_lvalue_reference_v<P>)
            return Misuse::copied_service;
        if (F == Form::condition && need != Need::time && need != Need::const_world &&
            need != Need::resource_change &&
            (parameter.writes ||
             (need != Need::resource && need != Need::lookup && need != Need::index)))
            return Misuse::writing_condition;
        if (F != Form::whole && need == Need::world) return Misuse::world_in_loop;
        return std::is_rvalue_reference_v<P> ? Misuse::parameter_form : Misuse::none;
    } else if constexpr (is_subject<F, P>) {
        return std::is_convertible_v<const Plain&, P> ? Misuse::none : Misuse::written_entity;
    } else {
        if (IsService<Pointee> || std::is_same_v<Pointee, Entity>) {
            if (std::is_pointer_v<Plain>) return Misuse::pointed_service;
        }
        if (F == Form::condition) return Misuse::writing_condition;
        if (F == Form::whole) return Misuse::component_in_run;
        if (F == Form::raw_spans) return Misuse::component_in_raw;
        if (Named) return Misuse::none;
        if (F == Form::spans) {
            if (std::is_same_v<Plain, std::span<Entity>>) return Misuse::written_entity;
            return is_span<Plain> ? Misuse::none : Misuse::not_a_span;
        }
        if (is_subject<Form::spans, P> || is_subject<Form::raw_spans, P>)
            return Misuse::span_in_each;
        return is_pair<Pointee> ? Misuse::pair_parameter : Misuse::none;
    }
}

template <Form F, bool Named, class... Ps> constexpr Misuse first_misuse() {
    Misuse first = Misuse::none;
    ((first = first != Misuse::none ? first : parameter_misuse<F, Named, Ps>()), ...);
    return first;
}

template <Form F, class Term, class P> constexpr bool suits() {
    if constexpr (F == Form::each) {
        return std::is_convertible_v<typename Fetch<Term>::Argument&, P>;
    } else {
        return std::is_convertible_v<SpanFor<Term>&, P>;
    }
}

template <Form F, class... Terms, class... Ps>
constexpr Misuse terms_misuse(TypeList<Terms...> /*terms*/, TypeList<Ps...> /*their_parameters*/,
                              Misuse mismatch) {
    if constexpr (sizeof...(Terms) != sizeof...(Ps)) {
        return Misuse::term_count;
    } else if constexpr (F == Form::spans && (is_tag<std::remove_pointer_t<Terms>> || ...)) {
        return Misuse::tag_span;
    } else {
        return (suits<F, Terms, Ps>() && ...) ? Misuse::none : mismatch;
    }
}

template <Form F, class Function, class... Named, class... Ps>
constexpr Misuse misuse_among([[maybe_unused]] TypeList<Ps...> parameters) {
    constexpr bool named = sizeof...(Named) != 0;
    if constexpr (constexpr Misuse first = first_misuse<F, named, Ps...>(); first != Misuse::none) {
        return first;
    } else if constexpr (F == Form::condition) {
        return std::is_constructible_v<bool, std::invoke_result_t<Function&, Ps...>>
                   ? Misuse::none
                   : Misuse::condition_result;
    } else if constexpr (F == Form::each || F == Form::spans) {
        using Terms = decltype(terms_for<F, Named...>(parameters));
        using Theirs = decltype((TypeList<>{} + ... +
                                 std::conditional_t<is_term<F, Ps>, TypeList<Ps>, TypeList<>>{}));
        return terms_misuse<F>(Terms{}, Theirs{},
                               named ? Misuse::term_mismatch : Misuse::parameter_form);
    } else {
        return Misuse::none;
    }
}

template <Form F, class Function, class... Named> constexpr Misuse misuse_of() {
    if constexpr (requires { typename Signature<Function>::Parameters; }) {
        return misuse_among<F, Function, Named...>(typename Signature<Function>::Parameters{});
    } else {
        return Misuse::no_signature;
    }
}

}  // namespace weft::detail
