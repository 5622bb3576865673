#include <weft/detail/base/hash_map.hpp>

#include <weft/detail/base/bits.hpp>

namespace weft::detail {

namespace {

std::size_t entries_for(std::size_t count) { return std::bit_ceil(count + count / 3 + 3); }

}  // namespace

std::size_t HashMap::probe(std::uint64_t key) const {
    const std::size_t mask = entries_.size() - 1;
    auto at = static_cast<std::size_t>(mix(key) & mask);
    while (entries_[at].key != key && entries_[at].key != vacant) at = (at + 1) & mask;
    return at;
}

const std::uint64_t* HashMap::find(std::uint64_t key) const {
    if (size_ == 0) return nullptr;
    const Entry& entry = entries_[probe(key)];
    return entry.key == vacant ? nullptr : &entry.value;
}

void HashMap::put(std::uint64_t key, std::uint64_t value) {
    if (find(key) == nullptr) {
        reserve(size_ + 1);
        ++size_;
    }
    entries_[probe(key)] = {key, value};
}

void HashMap::erase(std::uint64_t key) {
    if (size_ == 0) return;
    std::size_t hole = probe(key);
    if (entries_[hole].key == vacant) return;
    const std::size_t mask = entries_.size() - 1;
    // Pulls back each later entry whose search would otherwise stop at the hole.
    for (std::size_t at = (hole + 1) & mask; entries_[at].key != vacant; at = (at + 1) & mask) {
        const auto home = static_cast<std::size_t>(mix(entries_[at].key) & mask);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            entries_[hole] = entries_[at];
            hole = at;
        }
    }
    entries_[hole].key = vacant;
    --size_;
}

void HashMap::reserve(std::size_t count) {
    if (count <= entries_.size() / 4 * 3) return;
    Vector<Entry> old{entries_.heap()};
    old.resize(entries_for(count), {vacant, 0});
    old.swap(entries_);
    for (const Entry& entry : old) {
        if (entry.key != vacant) entries_[probe(entry.key)] = entry;
    }
}

void HashMap::clear() {
    if (size_ == 0) return;
    for (Entry& entry : entries_) entry.key = vacant;
    size_ = 0;
}

void HashMap::reset(std::size_t count) {
    entries_.clear();
    size_ = 0;
    entries_.resize(entries_for(count), {vacant, 0});
}

void HashMap::assign(const HashMap& other) {
    entries_.assign(other.entries_);
    size_ = other.size_;
}

}  // namespace weft::detail
