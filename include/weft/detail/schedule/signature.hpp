#pragma once

// Reads a system's needs from the types of its callback's parameters.

#include <weft/detail/schedule/body.hpp>
#include <weft/events.hpp>

namespace weft::detail {

template <class... Ts> struct TypeList {};
/// Concatenates, in unevaluated folds.
template <class... As, class... Bs>
TypeList<As..., Bs...> operator+(TypeList<As...> /*front*/, TypeList<Bs...> /*back*/) {
    return {};
}

template <bool Stateful, class... Ps> struct KnownSignature {
    using Parameters = TypeList<Ps...>;
    static constexpr bool stateful = Stateful;
};
template <class Function> struct Signature {};
template <class Function>
    requires requires { &Function::operator(); }
struct Signature<Function> : Signature<decltype(&Function::operator())> {};
template <class R, class... Ps, bool Safe>
struct Signature<R (*)(Ps...) noexcept(Safe)> : KnownSignature<false, Ps...> {};
template <class R, class C, class... Ps, bool Safe>
struct Signature<R (C::*)(Ps...) const noexcept(Safe)> : KnownSignature<false, Ps...> {};
template <class R, class C, class... Ps, bool Safe>
struct Signature<R (C::*)(Ps...) noexcept(Safe)> : KnownSignature<true, Ps...> {};

/// A parameter that is the same for every entity, by its plain type. get() gives its argument.
template <class Plain> struct Service {};
template <class P>
concept IsService = requires { Service<std::remove_cvref_t<P>>::parameter; };

template <> struct Service<Time> {
    static constexpr Parameter parameter{Need::time};
    static Time get(const Job& job, Binding /*binding*/) { return job.time; }
};
template <> struct Service<World> {
    static constexpr Parameter parameter{Need::world};
    static World& get(const Job& job, Binding /*binding*/) { return *job.world; }
};
template <> struct Service<Commands> {
    static constexpr Parameter parameter{Need::commands};
    static Commands& get(const Job& job, Binding /*binding*/) { return *job.commands; }
};
template <class T> struct Service<Res<T>> {
    static constexpr Parameter parameter{Need::resource, !std::is_const_v<T>, false, &key_for<T>};
    static Res<T> get(const Job& /*job*/, Binding binding) {
        return Res<T>{static_cast<T*>(binding.data), binding.written};
    }
};
template <class T> struct Service<Lookup<T>> {
    static constexpr Parameter parameter{Need::lookup, access_of<T> == Access::write, false,
                                         &key_for<T>};
    static Lookup<T> get(const Job& job, Binding /*binding*/) { return Lookup<T>{job.world}; }
};
template <class Event> struct Service<Inbox<Event>> {
    static constexpr Parameter parameter{Need::inbox, false, false, &key_for<Event>};
    static Inbox<Event> get(const Job& /*job*/, Binding binding) {
        return {binding.data, binding.count};
    }
};
template <class Event> struct Service<Outbox<Event>> {
    static constexpr Parameter parameter{Need::outbox, true, false, &key_for<Event>};
    static Outbox<Event> get(const Job& job, Binding binding) {
        return {job.outbox, static_cast<EventQueue*>(binding.data)};
    }
};
template <class... Terms> struct Service<Query<Terms...>> {
    static_assert(sizeof(Query<Terms...>) == sizeof(QuerySpec));
    static QuerySpec& make(World& world, void* memory) {
        return Internals::spec(*::new (memory) Query<Terms...>(world.query<Terms...>()));
    }
    static constexpr Parameter parameter{Need::query, false, false,
                                         nullptr,     make,  destroyer<Query<Terms...>>()};
    static Query<Terms...>& get(const Job& /*job*/, Binding binding) {
        return *static_cast<Query<Terms...>*>(binding.data);
    }
};

/// What a callback is called for.
enum class Form : std::uint8_t { each, spans, raw_spans, whole, condition };

/// Whether the parameter says which entities a call is for.
template <Form F, class P>
inline constexpr bool is_subject =
    (F == Form::each && std::is_same_v<std::remove_cvref_t<P>, Entity>) ||
    (F == Form::spans && std::is_same_v<std::remove_cvref_t<P>, std::span<const Entity>>) ||
    (F == Form::raw_spans && std::is_same_v<std::remove_cvref_t<P>, RawSpan>);
template <Form F, class P> inline constexpr bool is_term = !IsService<P> && !is_subject<F, P>;

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<T> || requires { typename T::period; };
template <class T> inline constexpr bool is_number<std::span<T>> = is_number<T>;
template <class T> inline constexpr bool is_span = false;
template <class T> inline constexpr bool is_span<std::span<T>> = true;
template <class T> inline constexpr bool is_span<FieldSpans<T>> = true;

template <Form F, class P> constexpr Parameter parameter_for() {
    if constexpr (std::is_same_v<P, const World&>) {
        return {Need::const_world};
    } else if constexpr (IsService<P>) {
        Parameter parameter = Service<std::remove_cvref_t<P>>::parameter;

        parameter.by_value = !std::is_reference_v<P>;
        return parameter;
    } else if constexpr (is_subject<F, P>) {
        return {};
    } else {
        return {.need = Need::term,
                .is_number = is_number<std::remove_cvref_t<P>>,
                .is_span = is_span<std::remove_cvref_t<P>>};
    }
}
/// With one to spare, as an array cannot be empty.
template <Form F, class... Ps>
inline constexpr Parameter parameters_for[] = {parameter_for<F, Ps>()..., {}};

/// The query term that a parameter of each() stands for. A value is a read.
template <class P> struct EachTerm {
    using Type = const std::remove_cvref_t<P>;
};
template <class T> struct EachTerm<T&> {
    using Type = T;
};
template <class T> struct EachTerm<T*> {
    using Type = T*;
};
template <class T> struct EachTerm<Parent<T>> {
    using Type = Parent<T>;
};
template <class T, class Relation> struct EachTerm<Up<T, Relation>> {
    using Type = Up<T, Relation>;
};
template <class T> struct EachTerm<Target<T>> {
    using Type = Target<T>;
};

/// The same for spans().
template <class Plain> struct SpanTerm;
template <class T> struct SpanTerm<std::span<T>> {
    using Type = T;
};
template <class T> struct SpanTerm<FieldSpans<T>> {
    using Type = T;
};

template <Form F, class P> auto term_list() {
    if constexpr (!is_term<F, P>) {
        return TypeList<>{};
    } else if constexpr (F == Form::each) {
        return TypeList<typename EachTerm<P>::Type>{};
    } else {
        return TypeList<typename SpanTerm<std::remove_cvref_t<P>>::Type>{};
    }
}

/// The terms that were named, or else those that the parameters stand for.
template <Form F, class... Named, class... Ps> auto terms_for(TypeList<Ps...> /*parameters*/) {
    if constexpr (sizeof...(Named) != 0) {
        return TypeList<Named...>{};
    } else {
        return (TypeList<>{} + ... + term_list<F, Ps>());
    }
}

template <class Term>
using SpanFor = decltype(Fetch<Term>::span(std::declval<const RunCursor&>(),
                                           std::declval<const detail::Term&>()));

}  // namespace weft::detail
