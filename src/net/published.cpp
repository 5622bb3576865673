// An update has three steps. Marked slots come first: one that still has its entity is read for
// that type alone, and any other only lists the entities concerned. Those are then read whole,
// wherever they are now, along with the targets that their pairs bring in. Last, what holds nothing
// and is no target is withdrawn.

#include "net/published.hpp"

namespace weft::detail::net {
namespace {

bool can_be_published(Entity entity) { return entity && is_simulated(entity); }

}  // namespace

Published::Published(World& world, const PublisherOptions& options)
    : world_(world),
      options_(options),
      catalogue_(std::make_unique<Catalogue>(world_, options)),
      to_sent_([this](Entity entity) { return catalogue_->to_sent(entity); }) {
    for (const SentType& type : catalogue_->types()) tracked_.emplace_back(world, type.column);
    if (options.resources.empty()) return;
    by_handle_.put(any, entities_.take());
    entities_[find(any)].entity = any;
}

std::size_t Published::bytes() const {
    return store_.bytes() + entities_.bytes() + by_handle_.bytes() + changes.bytes() +
           bytes_of(by_slot_, slots_, unread_, maybe_bare_, gained_targets_, lost_targets_);
}

void Published::renew_catalogue() {
    auto renewed = std::make_unique<Catalogue>(world_, options_);
    if (!std::ranges::equal(renewed->description(), catalogue_->description())) {
        io::refuse(
            "the fields of a type that is sent have changed. Make a new Publisher, and clear each "
            "Replica.");
    }
    catalogue_ = std::move(renewed);
}

void Published::update(bool restored) {
    const bool was_whole = !std::exchange(afresh_, true);
    const bool renewed = !catalogue_->is_current();
    if (renewed) renew_catalogue();
    ++now_;
    bool everything = !was_whole || renewed;
    for (TrackedColumn& column : tracked_) everything |= column.has_lost_track(restored);
    by_slot_.resize(slot_end(world_), none);
    if (everything) {
        for (std::uint32_t number = 0; number < end(); ++number) {
            if (can_be_published(entities_[number].entity)) list_unread(number);
        }
    }
    for (std::size_t type = 0; type < tracked_.size(); ++type) {
        tracked_[type].take(slots_, everything);
        if (catalogue_->types()[type].on_entities) read_marked(type);
    }
    read_resources();
    if (everything) count_referrers();
    read_unread();
    withdraw_the_bare();
    afresh_ = false;
}

void Published::read_marked(std::size_t type) {
    constexpr std::size_t batch = 32;
    const SentType& sent = catalogue_->types()[type];
    const bool has_pairs = tracked_[type].has_had_pairs();
    for (std::span<const Slot> rest = slots_; !rest.empty();) {
        const std::span<const Slot> slots = rest.first(std::min(rest.size(), batch));
        rest = rest.subspan(slots.size());
        // Scattered slots would each wait for memory four times, one after the other.
        if (slots.back() - slots.front() > 4 * batch) {
            for (const Slot slot : slots) prefetch(&by_slot_[slot]);
            for (const Slot slot : slots) {
                prefetch_value(world_, sent.column, slot);
                prefetch_handle(world_, slot);
            }
            for (const Slot slot : slots) {
                if (by_slot_[slot] != none) prefetch(&entities_[by_slot_[slot]]);
            }
            for (const Slot slot : slots) {
                if (by_slot_[slot] != none) entities_[by_slot_[slot]].values.prefetch();
            }
        }
        for (const Slot slot : slots) {
            const Entity entity = living_handle(world_, sent.column, slot);
            const std::uint32_t number = by_slot_[slot];
            if (WEFT_UNLIKELY(number == none || entities_[number].entity != entity)) {
                visit_stranger(type, slot, entity);
            } else if (!entities_[number].unread) {
                read_value(number, sent, own_key(type));
                if (has_pairs) read_pairs(number, type);
            }
        }
    }
}

void Published::visit_stranger(std::size_t type, Slot slot, Entity entity) {
    if (by_slot_[slot] != none) list_unread(by_slot_[slot]);
    if (!can_be_published(entity)) return;
    const SentType& sent = catalogue_->types()[type];
    const bool holds = sent.column.has(slot) || world_.first_link(sent.column, slot);
    const std::uint32_t number = holds && !sent.implied ? open(entity) : find(entity);
    if (number != none) list_unread(number);
}

void Published::read_resources() {
    if (options_.resources.empty()) return;
    for (std::size_t type = 0; type < tracked_.size(); ++type) {
        const SentType& sent = catalogue_->types()[type];
        if (!sent.resource) continue;
        encoded_.clear();
        const void* value = sent.column.resource();
        if (value != nullptr) sent.format.encode(encoded_, value, to_sent_);
        store(find(any), own_key(type), value != nullptr);
    }
}

void Published::read_unread() {
    while (!unread_.empty() || !gained_targets_.empty()) {
        for (const std::uint32_t number : unread_) {
            if (entities_[number].unread) read_whole(number);
        }
        unread_.clear();
        for (const Entity target : gained_targets_) ++entities_[open(target)].referrers;
        gained_targets_.clear();
    }
    for (const Entity target : lost_targets_) {
        const std::uint32_t number = find(target);
        if (number != none && --entities_[number].referrers == 0) maybe_bare_.push_back(number);
    }
    lost_targets_.clear();
}

// An update that threw may have left the counts wrong, so they are made again from the values.
void Published::count_referrers() {
    gained_targets_.clear();
    lost_targets_.clear();
    for (std::uint32_t number = 0; number < end(); ++number) {
        entities_[number].referrers = 0;
        for (const Encoded& value : entities_[number].values) list_targets(value, gained_targets_);
    }
}

void Published::read_whole(std::uint32_t number) {
    PublishedEntity& item = entities_[number];
    const Slot slot = world_.slot(item.entity);
    if (item.slot < by_slot_.size() && by_slot_[item.slot] == number) by_slot_[item.slot] = none;
    item.slot = slot;
    if (slot == none) return withdraw(number);
    by_slot_[slot] = number;
    for (std::size_t type = 0; type < tracked_.size(); ++type) {
        const SentType& sent = catalogue_->types()[type];
        if (!sent.on_entities) continue;
        read_value(number, sent, own_key(type));
        if (tracked_[type].has_had_pairs()) read_pairs(number, type);
    }
    maybe_bare_.push_back(number);
    item.unread = false;
}

WEFT_INLINE void Published::read_value(std::uint32_t number, const SentType& sent, ValueKey key) {
    const PublishedEntity& item = entities_[number];
    encoded_.clear();
    bool present = sent.column.has(item.slot);
    if (!sent.column.is_tag()) {
        if (present) {
            sent.column.with_value(item.slot, [&](const void* value) {
                sent.format.encode(encoded_, value, to_sent_);
            });
        }
    } else if (sent.column == world_.prefabs() &&
               catalogue_->find(world_.child_of().id()) == none) {
        // The replica cannot learn from its parents that it is hidden.
        present |= lies_in_prefab(world_, item.slot);
    }
    store(number, key, present);
}

void Published::read_pairs(std::uint32_t number, std::size_t type) {
    PublishedEntity& item = entities_[number];
    const SentType& relation = catalogue_->types()[type];
    encoded_.clear();
    for_each_link_from(world_, relation.column, item.slot, [&](const IdView& link) {
        const Entity target = world_.handle(link.target);
        if (target.is_local()) return;
        const Entity sent = catalogue_->to_sent(target);
        if (!sent) {
            io::refuse("entity " + to_string(item.entity) + " has the pair " +
                       world_.spell(pair(relation.column.id(), target)) +
                       ", whose target is a type that is not sent. List that in "
                       "PublisherOptions::components too.");
        }
        encoded_.entity(sent);
        const SentType* home = catalogue_->home(relation, sent);
        if (home == nullptr) return;
        pair_value_.clear();
        home->format.encode(pair_value_, link.value, to_sent_);
        encoded_.text(io::as_text(pair_value_.bytes()));
    });
    const Encoded* old = item.values.find_present(pairs_key(type));
    if (old != nullptr ? old->holds(encoded_.bytes()) : encoded_.size() == 0) return;
    if (old != nullptr) list_targets(*old, lost_targets_);
    store(number, pairs_key(type), encoded_.size() != 0);
    list_targets(*item.values.find(pairs_key(type)), gained_targets_);
    const Entity parent = parent_in(*catalogue_, item.values);
    item.parent = can_be_published(parent) ? parent : Entity{};
}

WEFT_INLINE void Published::store(std::uint32_t number, ValueKey key, bool present) {
    PublishedEntity& item = entities_[number];
    Encoded* old = item.values.find(key);
    if (present ? old != nullptr && old->holds(encoded_.bytes()) : old == nullptr || old->absent)
        return;
    if (item.changed != now_) changes.push(item.entity);
    if (!present) maybe_bare_.push_back(number);
    const std::uint32_t old_bytes = old != nullptr ? old->size + 2 : 0;
    Encoded& value = present ? store_.put(item.values, old, key, encoded_.bytes())
                             : store_.remove(item.values, *old);
    item.sent_bytes = (item.sent_bytes + value.size + 2 - old_bytes) & 0x7FFFFFFFU;
    most_sent_bytes_ = std::max<std::size_t>(most_sent_bytes_, item.sent_bytes);
    value.tick = item.changed = now_;
    if (!catalogue_->type_of(key).owner_only) item.changed_for_all = now_;
}

void Published::list_targets(const Encoded& value, std::vector<Entity>& targets) const {
    if (!is_pairs(value.key)) return;
    for_each_pair(*catalogue_, catalogue_->type_of(value.key), value.bytes(),
                  [&](Entity target, const SentType* /*home*/, Bytes /*value*/) {
                      if (!is_component_id(target)) targets.push_back(target);
                  });
}

std::uint32_t Published::open(Entity entity) {
    if (const std::uint32_t known = find(entity); known != none) return known;
    by_handle_.make_room();
    make_room(unread_);
    changes.push(entity);
    const std::uint32_t number = entities_.take();
    PublishedEntity& item = entities_[number];
    item.entity = entity;
    item.changed = item.changed_for_all = now_;
    item.born = static_cast<std::uint32_t>(now_);
    by_handle_.put(entity, number);
    list_unread(number);
    return number;
}

void Published::list_unread(std::uint32_t number) {
    if (entities_[number].unread) return;
    unread_.push_back(number);
    entities_[number].unread = true;
}

void Published::withdraw(std::uint32_t number) {
    PublishedEntity& item = entities_[number];
    changes.push(item.entity);
    for (const Encoded& value : item.values) list_targets(value, lost_targets_);
    if (item.slot < by_slot_.size() && by_slot_[item.slot] == number) by_slot_[item.slot] = none;
    by_handle_.erase(item.entity);
    store_.release(item.values);
    item = {};
    entities_.give_back(number);
}

void Published::withdraw_the_bare() {
    for (const std::uint32_t number : maybe_bare_) {
        const PublishedEntity& item = entities_[number];
        bool wanted = !can_be_published(item.entity) || item.referrers != 0;
        for (const Encoded& value : item.values)
            wanted |= !value.absent && !catalogue_->type_of(value.key).implied;
        if (!wanted) withdraw(number);
    }
    maybe_bare_.clear();
}

}  // namespace weft::detail::net
