#pragma once

// Turns a callback into a Body: the loops that are compiled with the user's code.

#include <tuple>

#include <weft/detail/schedule/misuse.hpp>
#include <weft/detail/schedule/plain_loop.hpp>

namespace weft::detail {

/// A parameter's argument, where that is the same for a whole job.
template <std::size_t I, class P> struct Served {
    Served(const Job& /*job*/) {}  // NOLINT
};
template <std::size_t I, IsService P> struct Served<I, P> {
    using Of = Service<std::remove_cvref_t<P>>;
    WEFT_INLINE Served(const Job& job) : argument(Of::get(job, job.bindings[I])) {}  // NOLINT
    decltype(Of::get(std::declval<const Job&>(), {})) argument;
};

/// Calls the function with its arguments in its own order. It lives on the stack, where the
/// compiler can see that writing components leaves it alone.
template <Form F, class Function, class Indexes, class... Ps> struct Caller;
template <Form F, class Function, std::size_t... I, class... Ps>
struct Caller<F, Function, std::index_sequence<I...>, Ps...> : Served<I, Ps>... {
    WEFT_INLINE Caller(Function& of, [[maybe_unused]] const Job& job)
        : Served<I, Ps>(job)..., function(of) {}

    /// The number of the term that a parameter stands for.
    template <std::size_t At>
    static constexpr std::size_t term_at =
        (std::size_t{0} + ... + std::size_t{I < At && is_term<F, Ps>});

    template <std::size_t At, class P, class Subject, class... Values>
    WEFT_INLINE decltype(auto) argument([[maybe_unused]] Subject& subject,
                                        [[maybe_unused]] Values&... values) {
        if constexpr (IsService<P>) {
            return (static_cast<Served<At, P>&>(*this).argument);
        } else if constexpr (is_subject<F, P>) {
            return (subject);
        } else {
            return std::get<term_at<At>>(std::tie(values...));
        }
    }
    template <class Subject, class... Values>
    WEFT_INLINE decltype(auto) call([[maybe_unused]] const Subject& subject,
                                    [[maybe_unused]] Values&... values) {
        return function(argument<I, Ps>(subject, values...)...);
    }

    /// Where a parameter's arguments come from in the cursor's page, for visit_plainly().
    template <std::size_t At, class P, class... Terms> auto source(const Cursor& cursor) {
        if constexpr (IsService<P>) {
            auto& served = static_cast<Served<At, P>&>(*this).argument;
            return Strided<std::remove_reference_t<decltype(served)>, 0>{&served};
        } else if constexpr (is_subject<F, P>) {
            return Strided<const Entity, 1>{cursor.page->handles};
        } else {
            using Source = std::tuple_element_t<term_at<At>, std::tuple<Fetch<Terms>...>>;
            return Source{cursor, cursor.pass.spec.terms()[term_at<At>]};
        }
    }
    template <class... Terms>
    static constexpr bool can_visit_plainly =
        std::is_invocable_v<Function&,
                            decltype(std::declval<Caller&>()
                                         .template source<I, Ps, Terms...>(std::declval<Cursor&>())
                                         .get(0))...>;
    template <class... Terms> std::size_t visit_all_plainly(Cursor& cursor) {
        std::size_t calls = 0;
        while (const Segment* segment = cursor.next_segments()) {
            while (segment->page != none) {
                cursor.enter(*segment);
                calls += visit_plainly(function, segment, source<I, Ps, Terms...>(cursor)...);
            }
        }
        return calls;
    }

    Function& function;
};

template <Form F, class Function, class Terms,
          class Parameters = typename Signature<Function>::Parameters>
struct Adapter;

template <Form F, class Function, class... Terms, class... Ps>
struct Adapter<F, Function, TypeList<Terms...>, TypeList<Ps...>> {
    using Call = Caller<F, Function, std::index_sequence_for<Ps...>, Ps...>;

    static constexpr bool goes_plainly() {
        if constexpr (F == Form::each && !WEFT_OPTIMISED) {
            return Call::template can_visit_plainly<Terms...>;
        } else {
            return false;
        }
    }

    static std::size_t call(void* object, const Job& job) {
        Call caller{*static_cast<Function*>(object), job};
        std::size_t entities = 0;
        if constexpr (goes_plainly()) {
            entities = caller.template visit_all_plainly<Terms...>(*job.cursor);
        } else if constexpr (F == Form::each) {
            auto visit = [&](Entity entity, typename Fetch<Terms>::Argument... values) {
                ++entities;
                caller.call(entity, values...);
            };
            // The structure is locked, so the loop need not watch for changes.
            Loops<Terms...>::template each<false>(*job.cursor, visit);
        } else if constexpr (F == Form::spans) {
            auto visit = [&](std::span<const Entity> run, SpanFor<Terms>&... values) {
                entities += run.size();
                caller.call(run, values...);
            };
            Loops<Terms...>::spans(*job.cursor, visit);
        } else if constexpr (F == Form::raw_spans) {
            for (RunCursor run{*job.cursor}; run.next();) {
                entities += run.end - run.begin;
                caller.call(RawSpan{run});
            }
        } else if constexpr (F == Form::whole) {
            caller.call(Entity{});
        } else {
            entities = caller.call(Entity{}) ? 1 : 0;
        }
        return entities;
    }

    /// `function` must outlive the result, and is moved from when that is added.
    static Body body(Function& function, bool terms_inferred = false) {
        return {call,
                [](void* to, void* from) {
                    ::new (to) Function(static_cast<Function&&>(*static_cast<Function*>(from)));
                },
                destroyer<Function>(),
                sizeof(Function),
                alignof(Function),
                __builtin_addressof(function),
                {parameters_for<F, Ps...>, sizeof...(Ps)},
                Signature<Function>::stateful,
                F == Form::each ? each_purpose : spans_purpose,
                terms_inferred};
    }
    static QuerySpec query(World& world) {
        QuerySpec spec{Internals::storage(world), false};
        (Fetch<Terms>::add_to(spec), ...);
        (Conditions<Terms>::add_to(spec), ...);
        return spec;
    }
};

/// Takes the place of the Adapter of a callback that is refused.
struct NoAdapter {
    template <class... Args> static Body body(Args&&... /*unused*/) { return {}; }
    static QuerySpec query(World& world) { return {Internals::storage(world), false}; }
};

template <Form F, class Function, class... Named> auto choose_adapter() {
    if constexpr (constexpr Misuse misuse = misuse_of<F, Function, Named...>();
                  misuse != Misuse::none) {
        static_assert(sizeof(Refusal<misuse, Function>) != 0);
        return NoAdapter{};
    } else {
        using Parameters = typename Signature<Function>::Parameters;
        return Adapter<F, Function, decltype(terms_for<F, Named...>(Parameters{}))>{};
    }
}
template <Form F, class Function, class... Named>
using AdapterFor = decltype(choose_adapter<F, Function, Named...>());

template <Form F, class Function> Body body_of(Function& function) {
    return AdapterFor<F, Function>::body(function);
}

}  // namespace weft::detail
