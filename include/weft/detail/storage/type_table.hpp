#pragma once

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// What one world keeps for each C++ type, or list of types. No counter is shared between worlds,
/// so they can meet their types in any order and on any thread.
///
/// A key has two places in an array that grows with the keys, and nearly always lies in one of
/// them. A map has every key, for the rest.
class TypeTable {
public:
    explicit TypeTable(Heap& heap) : cache_(heap), all_(heap) { prepare(); }

    /// Null if the key is unknown. `hash` is the key's, as a constant.
    template <class T>
    [[nodiscard]] WEFT_INLINE T* find(const TypeKey& key, std::uint64_t hash) const {
        const Entry& first = place(hash);
        if (WEFT_LIKELY(first.key == &key)) return known<T>(first);
        const Entry& second = place(hash >> 32U);
        if (WEFT_LIKELY(second.key == &key)) return known<T>(second);
        return static_cast<T*>(search(key));
    }
    [[nodiscard]] WEFT_INLINE void* find(const TypeKey& key) const {
        return find<void>(key, key.hash);
    }

    /// As find(), but gives `otherwise` also for a key that only the map has. It has no branch and
    /// no call, so a compiler can lift it out of a loop.
    template <class T, class Base>
    [[nodiscard]] WEFT_INLINE const Base& find_cached(const TypeKey& key, std::uint64_t hash,
                                                      const Base& otherwise) const {
        const Entry first = place(hash);
        const Entry second = place(hash >> 32U);
        const Base* found = second.key == &key ? static_cast<T*>(second.value) : &otherwise;
        return *(first.key == &key ? static_cast<T*>(first.value) : found);
    }

    /// Does the allocating for one insert().
    void prepare();
    void insert(const TypeKey& key, void* value);

private:
    struct Entry {
        const TypeKey* key = nullptr;
        void* value = nullptr;
    };
    // A type of its own, so that a compiler knows that no other store changes it.
    enum class Mask : std::uint32_t {};

    [[nodiscard]] WEFT_INLINE const Entry& place(std::uint64_t hash) const {
        const std::uint32_t bytes =
            static_cast<std::uint32_t>(hash) & static_cast<std::uint32_t>(mask_);
        return *reinterpret_cast<const Entry*>(reinterpret_cast<const std::byte*>(entries_) +
                                               bytes);
    }
    template <class T> WEFT_INLINE static T* known(const Entry& entry) {
#if defined(__GNUC__)
        if (entry.value == nullptr) __builtin_unreachable();
#endif
        return static_cast<T*>(entry.value);
    }
    [[nodiscard]] WEFT_PURE WEFT_COLD void* search(const TypeKey& key) const;
    void cache(Entry entry) noexcept;

    /// Those of `cache_`, and the mask of their offsets in bytes.
    const Entry* entries_ = nullptr;
    Mask mask_{};
    Vector<Entry> cache_;
    HashMap all_;
};

}  // namespace weft::detail
