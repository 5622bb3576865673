#include "net/audience.hpp"

namespace weft::detail::net {

Audience::Audience(Places& places, SendQueue& queue) : places_(places), queue_(queue) {
    // The resources have a child that never goes, so they are wanted whenever they are published.
    places_[places_.open(any)].children = 1;
}

Audience::Interest& Audience::replace(std::size_t number) {
    Interest& interest = interests_[number];
    interest.query.reset();
    interest.region.reset();
    interest.steps.clear();
    interest.lost = false;
    watched_ &= ~(1U << number);
    interest.replaced = interests_changed_ = true;
    if (number != owned) afresh_ |= std::exchange(everything_, false);
    return interest;
}

void Audience::set(std::size_t number, WatchedQuery query) {
    auto kept = std::make_unique<WatchedQuery>(std::move(query));
    std::vector<Entity> matches;
    kept->collect(matches);
    Interest& interest = replace(number);
    interest.query = std::move(kept);
    interest.members.swap(matches);
    watched_ |= 1U << number;
}

void Audience::set(std::size_t number, const Region& region) {
    const std::optional<Region>& old = interests_[number].region;
    if (!old || !old->is_same(region)) replace(number).region = region;
}

void Audience::set(std::size_t number, std::span<const Entity> entities) {
    Interest& old = interests_[number];
    if (!old.query && !old.region && (number == owned || !everything_) &&
        std::ranges::equal(old.members, entities))
        return;
    if (entities.size() > old.members.capacity()) old.members.reserve(2 * entities.size());
    replace(number).members.assign(entities.begin(), entities.end());
}

void Audience::clear_interests() {
    for (std::size_t number = 0; number < owned; ++number) replace(number).members.clear();
    everything_ = afresh_ = true;
}

void Audience::close() noexcept {
    for (std::size_t number = 0; number <= owned; ++number) replace(number);
}

void Audience::gather() {
    for (const std::uint32_t number : SetBits{watched_}) {
        Interest& interest = interests_[number];
        Watch& watch = interest.query->watch;
        // Steps pile up if no one writes.
        const bool afresh =
            std::exchange(interest.lost, true) || interest.steps.size() > 2 * watch.size() + 1024;
        watch.drain_exited([&](Entity entity) { interest.steps.push_back({entity, false}); });
        watch.drain_entered([&](Entity entity) { interest.steps.push_back({entity, true}); });
        if (afresh) {
            interest.query->collect(interest.members);
            interest.steps.clear();
            interest.replaced = true;
        }
        interest.lost = false;
    }
}

WEFT_INLINE void Audience::touch(std::uint32_t number) {
    if (places_[number].touched) return;
    touched_.push_back(number);
    places_[number].touched = true;
}

WEFT_INLINE void Audience::look_at(const Published& published, std::uint32_t number) {
    const Place& place = places_[number];
    if (WEFT_UNLIKELY(!place.is_shown() || place.item == none)) return touch(number);
    const PublishedEntity& item = published[place.item];
    const Entity parent = place.parent != none ? places_[place.parent].entity : Entity{};
    const News news = news_of(published, place);
    if (WEFT_UNLIKELY(item.entity != place.entity || item.parent != parent ||
                      news == News::renewed))
        return touch(number);
    if (news == News::changed) queue_.add(number);
}

void Audience::apply(std::size_t number) {
    Interest& interest = interests_[number];
    const auto bit = static_cast<std::uint8_t>(1U << number);
    const auto include = [&](std::uint32_t place, bool inside) {
        if (((places_[place].interests & bit) != 0) == inside) return;
        touch(place);
        places_[place].interests ^= bit;
    };
    if (interest.region) {
        const bool was_replaced = std::exchange(interest.replaced, true);
        interest.replaced = interest.region->search(interest.members) || was_replaced;
    }
    if (interest.replaced) {
        constexpr std::size_t ahead = 24;
        const std::vector<Entity>& members = interest.members;
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (i + ahead < members.size()) places_.prefetch(members[i + ahead]);
            if (members[i] && !members[i].is_local())
                places_[places_.open(members[i])].listed = true;
        }
        places_.for_each([&](std::uint32_t place) {
            include(place, places_[place].listed);
            places_[place].listed = false;
        });
        interest.replaced = false;
    }
    for (const Step step : interest.steps) {
        const std::uint32_t place = step.enters && !step.entity.is_local()
                                        ? places_.open(step.entity)
                                        : places_.find(step.entity);
        if (place != none) include(place, step.enters);
    }
    interest.steps.clear();
}

void Audience::read_changes(const Published& published) {
    constexpr std::size_t batch = 32;
    const Ring<Entity>& changes = published.changes;
    for (std::uint64_t first = position_; first < changes.end(); first += batch) {
        const std::uint64_t end = std::min(first + batch, changes.end());
        for (std::uint64_t at = first; at < end; ++at) places_.prefetch(changes[at]);
        std::uint32_t found[batch];
        std::size_t count = 0;
        for (std::uint64_t at = first; at < end; ++at) {
            found[count] = everything_ ? places_.open(changes[at]) : places_.find(changes[at]);
            if (found[count] != none) prefetch(&places_[found[count++]]);
        }
        for (const std::uint32_t place : std::span{found, count}) {
            if (places_[place].item == none) continue;
            prefetch(&published[places_[place].item]);
            queue_.prefetch(place);
        }
        for (const std::uint32_t place : std::span{found, count}) look_at(published, place);
    }
}

void Audience::find_news(const Published& published) {
    const bool afresh = std::exchange(afresh_, true) || position_ < published.changes.first();
    interests_changed_ = true;
    if (afresh) places_.for_each([&](std::uint32_t place) { places_[place].listed = false; });
    for (std::size_t number = 0; number <= owned; ++number) apply(number);

    if (afresh && everything_) {
        for (std::uint32_t item = 0; item < published.end(); ++item) {
            if (published[item].entity) places_.open(published[item].entity);
        }
    }
    if (afresh) {
        places_.for_each([&](std::uint32_t number) { touch(number); });
    } else if (!everything_ && published.changes.end() - position_ > places_.size()) {
        // There are fewer places than changes.
        places_.for_each([&](std::uint32_t number) {
            const std::uint32_t later = places_[std::min(number + 16, places_.end() - 1)].item;
            if (later != none) prefetch(&published[later]);
            look_at(published, number);
        });
    } else {
        read_changes(published);
    }

    // The list grows while it is read.
    for (std::size_t i = 0; i < touched_.size(); ++i) {
        follow_parent(published, touched_[i]);
        while (!ancestors_.empty()) {
            const std::uint32_t ancestor = ancestors_.back();
            ancestors_.pop_back();
            touch(ancestor);
            follow_parent(published, ancestor);
        }
    }
}

// A place counts as its parent's child while it is wanted. The counts may pass through a cycle
// while a tree is being turned over, but every entity that changed parents is touched.
WEFT_INLINE void Audience::follow_parent(const Published& published, std::uint32_t number) {
    Place* place = &places_[number];
    if (place->item == none || published[place->item].entity != place->entity)
        place->item = published.find(place->entity);
    const Entity parent = is_wanted(*place) ? published[place->item].parent : Entity{};
    const std::uint32_t old = place->parent;
    if (WEFT_LIKELY(parent == (old != none ? places_[old].entity : Entity{}))) return;

    make_room(ancestors_, 2);
    const std::uint32_t next = parent ? places_.open(parent) : none;
    places_[number].parent = next;
    if (old != none && --places_[old].children == 0) ancestors_.push_back(old);
    if (next != none && places_[next].children++ == 0) ancestors_.push_back(next);
}

std::size_t Audience::bytes() const {
    std::size_t total = bytes_of(touched_, ancestors_);
    for (const Interest& interest : interests_) total += bytes_of(interest.members, interest.steps);
    return total;
}

}  // namespace weft::detail::net
