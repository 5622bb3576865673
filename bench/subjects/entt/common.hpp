// Hot loops go through a pool, view or group fetched beforehand, which spares the registry's
// look-up by type. Components that are never iterated are named pools of one type.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include <entt/entity/registry.hpp>

#include "harness/components.hpp"
#include "harness/plans.hpp"
#include "harness/run.hpp"

namespace bench {

using Entities = std::vector<entt::entity>;

/// The default handle has 20 bits of index.
inline constexpr std::size_t max_entities = million;

#ifdef ENTT_NO_MIXIN
inline constexpr bool has_signals = false;
#else
inline constexpr bool has_signals = true;
#endif

/// Adds rows to the program. Built without signals, it has only the views', as `entt_bare`.
struct EnttRows {
    EnttRows(std::initializer_list<Row> rows) {
        for (Row row : rows) {
            if (!has_signals && row.subject != std::string_view{"entt_view"}) continue;
            if (!has_signals) row.subject = "entt_bare";
            const Rows added{{row}, max_entities};
        }
    }
};

enum class Access { view, group };

/// Groups are kept up by signals, so they do not compile without them.
template <Access How> inline constexpr bool grouped = has_signals && How == Access::group;

/// A view of the types, or a group that owns them all.
template <Access How, class... Ts> auto select(entt::registry& registry) {
    if constexpr (grouped<How>) {
        return registry.group<Ts...>();
    } else {
        return registry.view<Ts...>();
    }
}

template <class... Ts> entt::entity spawn(entt::registry& registry, const Ts&... values) {
    const entt::entity e = registry.create();
    (registry.emplace<Ts>(e, values), ...);
    return e;
}

template <class T, class Index> auto& named_pool(entt::registry& registry, Index name) {
    return registry.storage<T>(static_cast<entt::id_type>(name));
}

template <class... Ts> std::int64_t total(entt::registry& registry) {
    std::int64_t sum = 0;
    const auto add = [&](const auto& pool) {
        for (const auto& value : pool) sum += digest(value);
    };
    (add(registry.storage<Ts>()), ...);
    return sum;
}

}  // namespace bench
