#pragma once

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// What one world keeps for each C++ type, or list of types. No counter is shared between worlds,
/// so they can meet their types in any order and on any thread.
///
/// A key has two places, and nearly always lies in one of them. The first is in a small array at a
/// constant offset. So is the second while keys are few; then it is in an array that grows with
/// them. A map has the keys that found no place.
class TypeTable : Pinned {
public:
    explicit TypeTable(Heap& heap) : grown_(heap), homeless_(heap) {}

    /// Null if the key is unknown. `hash` is the key's, as a constant.
    template <class T>
    [[nodiscard]] WEFT_INLINE T* find(const TypeKey& key, std::uint64_t hash) const {
        T* found = find_cached<T>(key, hash);
        return WEFT_LIKELY(found != nullptr) ? found : static_cast<T*>(search(key));
    }
    [[nodiscard]] WEFT_INLINE void* find(const TypeKey& key) const {
        return find<void>(key, key.hash);
    }
    /// As find(), but null also for a key that found no place. It makes no call.
    template <class T>
    [[nodiscard]] WEFT_INLINE T* find_cached(const TypeKey& key, std::uint64_t hash) const {
        const Entry& first = fixed_[hash % fixed_places];
        if (WEFT_LIKELY(first.key == &key)) return known<T>(first);
        const Entry& second = second_places_[(hash >> 32U) & second_mask_];
        return WEFT_LIKELY(second.key == &key) ? known<T>(second) : nullptr;
    }

    /// Does the allocating for one insert().
    void prepare();
    void insert(const TypeKey& key, void* value) noexcept;
    /// Calls `test(const TypeKey*, void* value)` for each key. It may be called again for one that
    /// stays.
    template <class Test> void erase_if(Test test) {
        const auto sift = [&](auto& entries) {
            for (Entry& entry : entries) {
                if (entry.key == nullptr || !test(entry.key, entry.value)) continue;
                entry = {};
                --size_;
            }
        };
        sift(fixed_);
        sift(grown_);
        for (std::size_t i = 0; i < homeless_.entries().size(); ++i) {
            const std::uint64_t key = homeless_.entries()[i].key;
            // NOLINTNEXTLINE(performance-no-int-to-ptr)
            const auto* address =
                reinterpret_cast<const TypeKey*>(static_cast<std::uintptr_t>(key));
            if (key == HashMap::vacant || !test(address, homeless_.find_pointer<void>(key)))
                continue;
            // Another may move into its place.
            homeless_.erase(key);
            --size_;
            --i;
        }
    }

private:
    struct Entry {
        const TypeKey* key = nullptr;
        void* value = nullptr;
    };
    static constexpr std::size_t fixed_places = 128;

    template <class T> WEFT_INLINE static T* known(const Entry& entry) {
#if defined(__GNUC__)
        if (entry.value == nullptr) __builtin_unreachable();
#endif
        return static_cast<T*>(entry.value);
    }
    [[nodiscard]] WEFT_PURE WEFT_COLD void* search(const TypeKey& key) const;
    void place(Entry entry) noexcept;

    Entry* second_places_ = fixed_;
    std::size_t second_mask_ = fixed_places - 1;
    std::size_t size_ = 0;
    Vector<Entry> grown_;
    HashMap homeless_;
    Entry fixed_[fixed_places];
};

}  // namespace weft::detail
