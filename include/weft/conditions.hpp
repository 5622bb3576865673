#pragma once

// Conditions that are ready for run_if(), of a system, a group or a phase.

#include <weft/detail/schedule/signature.hpp>
#include <weft/detail/schedule/state_value.hpp>

namespace weft {

namespace detail {

/// A condition's parameter: whether there is a T that its owner has not run for yet.
template <class T> struct ResourceChange {
    bool pending;
};
template <class T> struct Service<ResourceChange<T>> {
    static constexpr Parameter parameter{Need::resource_change, false, false, &key_for<T>};
    static ResourceChange<T> get(const Job& /*job*/, Binding binding) {
        return {binding.count != 0};
    }
};

}  // namespace detail

/// A condition that holds while the States of their enum is in one of these.
///
/// It is an error to test it if the world has no such States.
template <class E, class... Others> [[nodiscard]] auto in_state(E state, Others... others) {
    if constexpr (std::is_enum_v<E> && (std::is_same_v<E, Others> && ...)) {
        return [=](Res<const detail::StateValue<E>> now) {
            return now->current == state || ((now->current == others) || ...);
        };
    } else {
        static_assert(detail::never<E>,
                      "weft: in_state() takes enumerators of one enum. For the states of two "
                      "enums, call it twice.");
        return [] { return false; };
    }
}

/// A condition that holds if one of these resources is there, and is new or has been written since
/// what the condition gates last ran.
///
/// A write is set_resource(), resource_mut(), find_resource_mut(), or `*` or `->` on a `Res<T>`;
/// values are never compared. A system does not see its own writes, but a group or a phase does.
/// What is pending belongs to the world, under the name of the system, the group or the phase.
template <class T, class... Others> [[nodiscard]] auto resource_changed() {
    return [](detail::ResourceChange<std::remove_cvref_t<T>> first,
              detail::ResourceChange<std::remove_cvref_t<Others>>... others) {
        return (first.pending || ... || others.pending);
    };
}

}  // namespace weft
