#pragma once

#include <weft/detail/mutation/changes.hpp>

namespace weft::detail {

/// Where an on_replace listener needs the value from before an edit, sets an edited copy of `held`,
/// the entity's T. Otherwise, and if T cannot be copied, it does nothing and returns false.
template <class T, class Edit>
bool set_edited_copy(Storage& storage, Entity entity, const ValueOf<T>& held, Edit& edit) {
    using Value = ValueOf<T>;
    if constexpr (copyable<Value>) {
        if (!is_replacement_heard(storage, key_for<T>)) return false;
        auto build = [&](void* memory) {
            auto* copy = ::new (memory) Value(held);
            Finally undo{[&] { copy->~Value(); }};
            edit(*copy);
            undo.dismiss();
        };
        put(storage, "update", entity, key_for<T>, Put::set, source_from(build));
    }
    return copyable<Value>;
}

}  // namespace weft::detail
