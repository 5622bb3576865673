#pragma once

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// What one world keeps for each C++ type, or list of types. No counter is shared between worlds,
/// so they can meet their types in any order and on any thread.
///
/// A key has two places in a fixed array, whose offsets are constants, so finding it takes one
/// load. A map has every key, for those that found both places taken.
class TypeTable {
public:
    explicit TypeTable(Heap& heap) : all_(heap) {}

    /// Null if the key is unknown. `hash` is the key's, as a constant.
    template <class T>
    [[nodiscard]] WEFT_INLINE T* glance(const TypeKey& key, std::uint64_t hash) const {
        const Entry& first = cache_[hash % places];
        if (WEFT_LIKELY(first.key == &key)) return known<T>(first);
        const Entry& second = cache_[hash / places % places];
        if (WEFT_LIKELY(second.key == &key)) return known<T>(second);
        return static_cast<T*>(search(key));
    }
    /// As glance(), but gives `otherwise` also for a key that only the map has. It has no branch
    /// and no call, so a compiler can lift it out of a loop.
    template <class T, class Base>
    [[nodiscard]] WEFT_INLINE const Base& peek(const TypeKey& key, std::uint64_t hash,
                                               const Base& otherwise) const {
        const Entry first = cache_[hash % places];
        const Entry second = cache_[hash / places % places];
        const Base* found = second.key == &key ? static_cast<T*>(second.value) : &otherwise;
        return *(first.key == &key ? static_cast<T*>(first.value) : found);
    }
    [[nodiscard]] void* find(const TypeKey& key) const { return glance<void>(key, key.hash); }
    /// Does the allocating for one insert().
    void prepare() { all_.reserve(all_.size() + 1); }
    void insert(const TypeKey& key, void* value);

private:
    struct Entry {
        const TypeKey* key = nullptr;
        void* value = nullptr;
    };
    static constexpr std::size_t places = 2048;

    template <class T> WEFT_INLINE static T* known(const Entry& entry) {
#if defined(__GNUC__)
        if (entry.value == nullptr) __builtin_unreachable();
#endif
        return static_cast<T*>(entry.value);
    }
    [[nodiscard]] WEFT_PURE WEFT_COLD void* search(const TypeKey& key) const;

    Entry cache_[places];
    HashMap all_;
};

}  // namespace weft::detail
