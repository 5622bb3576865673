#include "snapshot/anchors.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

void merge_living(const Storage& storage, const std::vector<Anchor>& from,
                  std::vector<Anchor>& into) {
    const auto middle = static_cast<std::ptrdiff_t>(into.size());
    for (const Anchor& anchor : from) {
        if (storage.alive(anchor.entity)) into.push_back(anchor);
    }
    std::vector<Anchor> merged(into.size());
    std::merge(into.begin(), into.begin() + middle, into.begin() + middle, into.end(),
               merged.begin());
    into.swap(merged);
}

// They take the last ids of the builtins, so that a save does not shift those of later components.
void* add_hidden_resource(Storage& storage, const TypeInfo& type, bool transient) {
    const std::uint32_t index = Registry::first_plain_index - (transient ? 2 : 1);
    IdBlock id{index, index + 1};
    storage.registry.set_traits(storage.registry.declare(type, &id), {.transient = transient});
    return set_resource(storage, type, {});
}

}  // namespace

std::uint64_t Anchors::of(Entity entity) const {
    for (const auto& run : runs_) {
        const auto found = std::lower_bound(run->begin(), run->end(), Anchor{entity, 0});
        if (found != run->end() && found->entity == entity) return found->number;
    }
    return 0;
}

void Anchors::add(const Storage& storage, std::vector<Anchor> added) {
    std::sort(added.begin(), added.end());
    std::size_t kept = runs_.size();
    while (kept != 0 && runs_[kept - 1]->size() <= 2 * added.size())
        merge_living(storage, *runs_[--kept], added);
    auto run = SharedValue<std::vector<Anchor>>(std::move(added));
    runs_.resize(kept + 1);
    runs_.back() = std::move(run);
}

std::vector<Anchor> Anchors::list(const Storage& storage) const {
    std::vector<Anchor> all;
    for (std::size_t i = runs_.size(); i-- > 0;) merge_living(storage, *runs_[i], all);
    return all;
}

void AnchorLog::add(const Storage& storage, std::span<const Anchor> added) {
    if (entries_.size() + added.size() > entries_.capacity()) {
        const auto is_dead = [&](Anchor anchor) { return !storage.alive(anchor.entity); };
        kept_ -= static_cast<std::size_t>(
            std::count_if(entries_.data(), entries_.data() + kept_, is_dead));
        std::erase_if(entries_, is_dead);
        entries_.reserve(2 * entries_.size() + added.size());
    }
    entries_.insert(entries_.end(), added.begin(), added.end());
}

bool AnchorLog::has_kept(Anchor anchor) const {
    return std::binary_search(entries_.data(), entries_.data() + kept_, anchor);
}

void AnchorLog::review(const Storage& storage, bool of_own_past) noexcept {
    if (kept_ != entries_.size() && of_own_past) {
        std::sort(entries_.begin(), entries_.end());
        entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
    }
    std::erase_if(entries_,
                  [&](Anchor anchor) { return !of_own_past || !storage.alive(anchor.entity); });
    kept_ = entries_.size();
}

Anchors& open_anchors(Storage& storage) {
    if (auto* found = find_hidden_resource<Anchors>(storage)) return *found;
    return *static_cast<Anchors*>(add_hidden_resource(storage, type_info<Anchors>, false));
}

AnchorLog& open_anchor_log(Storage& storage) {
    if (auto* found = find_hidden_resource<AnchorLog>(storage)) return *found;
    return *static_cast<AnchorLog*>(add_hidden_resource(storage, type_info<AnchorLog>, true));
}

}  // namespace weft::detail
