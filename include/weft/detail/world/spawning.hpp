#pragma once

// The typed side of spawning. Where every value is trivial, the core only claims slots, and the
// values are stored here.

#include <weft/detail/mutation/changes.hpp>
#include <weft/detail/storage/lanes.hpp>

namespace weft::detail {

template <class... Ts> inline constexpr bool all_distinct = true;
template <class T, class... Rest>
inline constexpr bool all_distinct<T, Rest...> =
    (!std::is_same_v<T, Rest> && ...) && all_distinct<Rest...>;

template <class... Ts>
inline constexpr bool names_local = (std::is_same_v<std::remove_cvref_t<Ts>, weft::Local> || ...);

template <class... Ts> constexpr std::uint64_t hash_of_list() {
    std::uint64_t hash = 1;
    ((hash = mix(hash + type_hash<Ts>)), ...);
    return hash;
}
template <class... Ts> inline constexpr std::uint64_t recipe_hash = hash_of_list<Ts...>();
/// Never written; not const, so that no linker merges two.
template <class... Ts> inline constinit TypeKey recipe_key{recipe_hash<Ts...>};

template <class... Ts> WEFT_INLINE const Recipe* find_recipe(const Storage& storage) {
    return storage.types.find<Recipe>(recipe_key<Ts...>, recipe_hash<Ts...>);
}

template <class T>
WEFT_INLINE void store_claimed([[maybe_unused]] Block* block, Slot slot, std::size_t count,
                               const T& value) {
    if constexpr (!std::is_empty_v<T>) {
        const std::size_t first = offset_of(slot);
        for (std::size_t i = 0; i < count; ++i) store_value(block, first + i, value);
    }
}

/// The values of a call, for the general path. They must outlive it.
template <class... Given> struct Parts {
    static_assert(
        all_distinct<std::remove_cvref_t<Given>...>,
        "weft: an entity holds one value of each type, but this call names a type twice.");
    explicit Parts(Given&&... values)
        : parts{{key_for<Given>, source_of<false>(static_cast<Given&&>(values))}..., {}} {}
    [[nodiscard]] std::span<const Part> list() const { return {parts, sizeof...(Given)}; }
    Part parts[sizeof...(Given) + 1];
};

template <class... Given>
WEFT_NOINLINE Entity spawn_generally(Storage& storage, Placement placement, Given&&... values) {
    placement.recipe = &recipe_key<std::remove_cvref_t<Given>...>;
    return spawn(storage, Parts<Given...>{static_cast<Given&&>(values)...}.list(), placement);
}

template <class... Given>
WEFT_INLINE Entity spawn_values(Storage& storage, Group* pool, Given&&... values) {
    if (sizeof...(Given) == 0 && pool == nullptr) return spawn_empty(storage);
    if constexpr ((is_simple<std::remove_cvref_t<Given>> && ...)) {
        if (const Recipe* recipe = find_recipe<std::remove_cvref_t<Given>...>(storage)) {
            Block* blocks[sizeof...(Given) + 1];
            constexpr bool local = names_local<Given...>;
            const Claim claim =
                local && pool != nullptr
                    ? Claim{}
                    : claim_one<local>(storage, *recipe, pool != nullptr ? *pool : *recipe->group,
                                       blocks);
            if (WEFT_LIKELY(claim.count != 0)) {
                [[maybe_unused]] Block* const* block = blocks;
                (store_claimed(*block++, claim.slot, 1, values), ...);
                return claim.entity;
            }
        }
    }
    return spawn_generally(storage, {.pool = pool}, static_cast<Given&&>(values)...);
}

/// `out` is null, or has room for `count` handles.
template <class... Ts>
void spawn_many(Storage& storage, std::size_t count, Entity* out, const Ts&... values) {
    BatchOfSpawns batch{storage, names_local<Ts...>};
    for (std::size_t done = 0; done < count;) {
        Claim claim;
        if constexpr ((is_simple<Ts> && ...)) {
            // The first goes the general way, which makes room for the rest.
            const Recipe* recipe = done != 0 ? find_recipe<Ts...>(storage) : nullptr;
            Block* blocks[sizeof...(Ts) + 1];
            if (recipe != nullptr)
                claim = claim_run<names_local<Ts...>>(storage, *recipe, *recipe->group,
                                                      count - done, blocks);
            if (claim.count != 0) {
                [[maybe_unused]] Block* const* block = blocks;
                (store_claimed(*block++, claim.slot, claim.count, values), ...);
                const Entity* handles = storage.page(claim.slot).handles + offset_of(claim.slot);
                for (std::size_t i = 0; out != nullptr && i < claim.count; ++i)
                    out[done + i] = handles[i];
                done += claim.count;
                continue;
            }
        }
        const Entity entity = spawn_generally(storage, {.expected = count - done}, values...);
        batch.local = entity.is_local();
        if (out != nullptr) out[done] = entity;
        ++done;
    }
}

template <class... Ts>
void instantiate_many(Storage& storage, std::size_t count, Entity* out, Entity prefab,
                      const Ts&... overrides) {
    const Parts<const Ts&...> parts{overrides...};
    BatchOfSpawns batch{storage, names_local<Ts...> || prefab.is_local()};
    for (std::size_t done = 0; done < count; ++done) {
        const Entity root = instantiate(storage, prefab, parts.list(), count - done);
        batch.local = root.is_local();
        if (out != nullptr) out[done] = root;
    }
}

}  // namespace weft::detail
