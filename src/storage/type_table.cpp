#include <weft/detail/storage/type_table.hpp>

#include <algorithm>

namespace weft::detail {

void* TypeTable::search(const TypeKey& key) const {
    return all_.find_pointer<void>(reinterpret_cast<std::uintptr_t>(&key));
}

void TypeTable::prepare() {
    constexpr std::size_t places_per_key = 4;
    all_.reserve(std::max<std::size_t>(all_.size() + 1, 12));
    if ((all_.size() + 1) * places_per_key <= cache_.size()) return;
    Vector<Entry> larger{cache_.heap()};
    larger.resize(std::max<std::size_t>(cache_.size() * 2, 64));
    cache_.swap(larger);
    entries_ = cache_.data();
    mask_ = Mask{static_cast<std::uint32_t>((cache_.size() - 1) * sizeof(Entry))};
    for (const HashMap::Entry& entry : all_.entries()) {
        if (entry.key == HashMap::vacant) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        cache({reinterpret_cast<const TypeKey*>(static_cast<std::uintptr_t>(entry.key)),
               all_.find_pointer<void>(entry.key)});
    }
}

// A key that finds both of its places taken evicts another, which goes to its other place.
void TypeTable::cache(Entry entry) noexcept {
    constexpr int most_evictions = 16;
    const Entry* left = nullptr;
    for (int i = 0; i < most_evictions && entry.key != nullptr; ++i) {
        const Entry* first = &place(entry.key->hash);
        const Entry* second = &place(entry.key->hash >> 32U);
        left = first == left || (first->key != nullptr && second->key == nullptr) ? second : first;
        std::swap(entry, cache_[static_cast<std::size_t>(left - entries_)]);
    }
}

void TypeTable::insert(const TypeKey& key, void* value) {
    all_.put_pointer(reinterpret_cast<std::uintptr_t>(&key), value);
    cache({&key, value});
}

}  // namespace weft::detail
