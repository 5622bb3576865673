#include <weft/detail/storage/type_table.hpp>

#include <algorithm>

namespace weft::detail {

void* TypeTable::search(const TypeKey& key) const {
    return homeless_.find_pointer<void>(reinterpret_cast<std::uintptr_t>(&key));
}

void TypeTable::prepare() {
    constexpr std::size_t places_per_key = 4;
    homeless_.reserve(homeless_.size() + 1);
    if ((size_ + 1) * places_per_key <= second_mask_ + 1) return;
    Vector<Entry> all{grown_.heap()};
    all.reserve(size_);
    homeless_.reserve(size_ + 1);
    Vector<Entry> larger{grown_.heap()};
    larger.resize((second_mask_ + 1) * 2);

    const auto take = [&](auto& entries) {
        for (Entry& entry : entries) {
            if (entry.key != nullptr) all.push_reserved(std::exchange(entry, {}));
        }
    };
    take(fixed_);
    take(grown_);
    for (const HashMap::Entry& entry : homeless_.entries()) {
        if (entry.key == HashMap::vacant) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        all.push_reserved({reinterpret_cast<const TypeKey*>(static_cast<std::uintptr_t>(entry.key)),
                           homeless_.find_pointer<void>(entry.key)});
    }
    homeless_.clear();
    grown_.swap(larger);
    second_places_ = grown_.data();
    second_mask_ = grown_.size() - 1;
    for (const Entry& entry : all) place(entry);
}

// A key that finds both of its places taken evicts another, which goes to its other place.
void TypeTable::place(Entry entry) noexcept {
    constexpr int most_evictions = 16;
    Entry* left = nullptr;
    for (int i = 0; i < most_evictions && entry.key != nullptr; ++i) {
        Entry* first = &fixed_[entry.key->hash % fixed_places];
        Entry* second = &second_places_[(entry.key->hash >> 32U) & second_mask_];
        left = first == left || (first->key != nullptr && second->key == nullptr) ? second : first;
        std::swap(entry, *left);
    }
    if (entry.key != nullptr)
        homeless_.put_pointer(reinterpret_cast<std::uintptr_t>(entry.key), entry.value);
}

void TypeTable::insert(const TypeKey& key, void* value) noexcept {
    ++size_;
    place({&key, value});
}

}  // namespace weft::detail
