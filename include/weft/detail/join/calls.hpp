#pragma once

// Calls a callback, or a system, with a solution and its values.

#include <weft/detail/join/pass.hpp>
#include <weft/detail/schedule/adapters.hpp>

namespace weft {
class Match;
}

namespace weft::detail {

template <class P>
inline constexpr bool is_join_value =
    !IsService<P> && !std::is_same_v<std::remove_cvref_t<P>, Match> &&
    !std::is_same_v<std::remove_cvref_t<P>, Entity>;

/// A parameter that takes one of a join's values: `T`, `T&` or `T*`, where T may be const.
template <class P> struct JoinValue {
    using Value = std::remove_pointer_t<std::remove_reference_t<P>>;
    using Plain = std::remove_cv_t<Value>;
    static constexpr bool nullable = std::is_pointer_v<P>;
    static constexpr bool writes = (nullable || std::is_reference_v<P>) && !std::is_const_v<Value>;
    static_assert(!is_tag<Plain>, "weft: a tag has no value for a join's callback to take.");
    static_assert(!is_split<Plain> || (!nullable && !writes),
                  "weft: the fields layout holds no whole objects to refer to. Take a copy.");

    static decltype(auto) get(const JoinPass& pass, std::size_t n) {
        if constexpr (is_split<Plain>) {
            Plain copy{};
            pass.read(n, &copy);
            return copy;
        } else {
            auto* value = static_cast<std::conditional_t<writes, Plain, const Plain>*>(
                pass.value(n, writes ? Access::write : Access::read));
            if constexpr (nullable) {
                return value;
            } else {
                return *value;
            }
        }
    }
};

/// Refuses a service that is taken as no system may take it.
template <class P> constexpr Parameter join_parameter() {
    if constexpr (IsService<P>) {
        static_assert(sizeof(Refusal<parameter_misuse<Form::each, false, P>(), P>) != 0);
        return parameter_for<Form::each, P>();
    } else {
        return {};
    }
}

template <class Indexes, class... Ps> struct JoinCaller;
template <std::size_t... I, class... Ps> struct JoinCaller<std::index_sequence<I...>, Ps...> {
    static constexpr bool takes_services = (IsService<Ps> || ...);
    struct Services : Served<I, Ps>... {
        explicit Services([[maybe_unused]] const Job& job) : Served<I, Ps>(job)... {}
    };
    /// With one to spare. Only the services ask the scheduler for anything.
    static constexpr Parameter parameters[] = {join_parameter<Ps>()..., {}};

    static void require_fit(const JoinHandle& join) {
        ValueParameter values[sizeof...(Ps) + 1]{};
        ValueParameter* end = values;
        (describe<Ps>(end), ...);
        if (end != values) join.require_fit({values, end});
    }
    /// `Solution` is Match.
    template <class Function, class Solution>
    WEFT_INLINE static void call(Function& function, [[maybe_unused]] const Solution& match,
                                 [[maybe_unused]] const JoinPass& pass,
                                 [[maybe_unused]] Services* services) {
        function(argument<I, Ps>(match, pass, services)...);
    }

private:
    template <class P> static void describe([[maybe_unused]] ValueParameter*& to) {
        if constexpr (is_join_value<P>) {
            using Of = JoinValue<P>;
            *to++ = {&type_info<typename Of::Plain>, Of::writes, Of::nullable};
        }
    }
    template <std::size_t At, class P, class Solution>
    WEFT_INLINE static decltype(auto) argument([[maybe_unused]] const Solution& match,
                                               [[maybe_unused]] const JoinPass& pass,
                                               [[maybe_unused]] Services* services) {
        if constexpr (IsService<P>) {
            return (static_cast<Served<At, P>&>(*services).argument);
        } else if constexpr (is_join_value<P>) {
            constexpr auto n = (std::size_t{0} + ... + std::size_t{I < At && is_join_value<Ps>});
            return JoinValue<P>::get(pass, n);
        } else if constexpr (std::is_same_v<std::remove_cvref_t<P>, Entity>) {
            return match.entity();
        } else {
            return (match);
        }
    }
};

template <class... Ps>
JoinCaller<std::index_sequence_for<Ps...>, Ps...> join_caller(TypeList<Ps...>);
template <class Function> auto choose_join_caller() {
    if constexpr (requires { typename Signature<Function>::Parameters; }) {
        return decltype(join_caller(typename Signature<Function>::Parameters{})){};
    } else {
        static_assert(never<Function>,
                      "weft: a join's values are matched with its callback's parameters by their "
                      "types. Spell out each type, with no auto and no overloads.");
    }
}
template <class Function> using JoinCallerFor = decltype(choose_join_caller<Function>());

/// A system's own parameters, and then a Lookup for each of the join's values. Those point into the
/// join's terms. An error if the join is another world's, or cannot be run.
Vector<Parameter> join_parameters(const Storage& storage, const JoinHandle& join,
                                  std::span<const Parameter> own);

}  // namespace weft::detail
