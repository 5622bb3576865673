#pragma once

// The world as of the last tick, encoded. Feeds read this, and not the world.

#include <deque>

#include "net/catalogue.hpp"

namespace weft::detail::net {

/// Each fills one cache line.
struct alignas(64) PublishedEntity {
    /// Null if the item is free, and `any` for the one that holds the resources.
    Entity entity;
    Entity parent;
    Values values;
    /// The last tick with a change that its owners are sent, and that every feed is.
    std::uint64_t changed = 0;
    std::uint64_t changed_for_all = 0;
    /// Where it was last seen, or `none`.
    Slot slot = none;
    /// How many published pairs lead to it.
    std::uint32_t referrers = 0;
    /// The low half of the tick at which it was published.
    std::uint32_t born = 0;
    /// About what its values take in a packet.
    std::uint32_t sent_bytes : 31 = 0;
    /// Whether it is listed to be read whole.
    std::uint32_t unread : 1 = 0;
};

class Published : Pinned {
public:
    Published(World& world, const PublisherOptions& options);

    /// Brings it up to date, as the next tick. If it throws, only another call makes it whole.
    void update(bool restored);
    [[nodiscard]] bool is_whole() const { return !afresh_; }
    /// Counts the calls of update().
    [[nodiscard]] std::uint64_t now() const { return now_; }

    [[nodiscard]] const Catalogue& catalogue() const { return *catalogue_; }
    /// An entity's number, or `none`.
    [[nodiscard]] WEFT_INLINE std::uint32_t find(Entity entity) const {
        return by_handle_.find(entity);
    }
    const PublishedEntity& operator[](std::uint32_t number) const { return entities_[number]; }
    /// One past the highest number.
    [[nodiscard]] std::uint32_t end() const { return entities_.end(); }
    /// Without the holder of the resources.
    [[nodiscard]] std::size_t size() const {
        return by_handle_.size() - (find(any) != none ? 1 : 0);
    }
    [[nodiscard]] std::size_t bytes() const;
    /// The greatest PublishedEntity::sent_bytes that there has been.
    [[nodiscard]] std::size_t most_sent_bytes() const { return most_sent_bytes_; }

    /// The entities that came, changed or went, once for each tick in which they did. Its owner
    /// drops what has been read.
    Ring<Entity> changes;

private:
    void renew_catalogue();
    void read_marked(std::size_t type);
    void visit_stranger(std::size_t type, Slot slot, Entity entity);
    void read_resources();
    void read_unread();
    void read_whole(std::uint32_t number);
    void read_value(std::uint32_t number, const SentType& sent, ValueKey key);
    void read_pairs(std::uint32_t number, std::size_t type);
    /// `present` says whether the entity has the value that is in `encoded_`.
    void store(std::uint32_t number, ValueKey key, bool present);
    void list_targets(const Encoded& value, std::vector<Entity>& targets) const;
    void count_referrers();

    std::uint32_t open(Entity entity);
    void list_unread(std::uint32_t number);
    void withdraw(std::uint32_t number);
    void withdraw_the_bare();

    const WorldView world_;
    const PublisherOptions options_;
    std::unique_ptr<Catalogue> catalogue_;
    const io::EntityMapper to_sent_;
    /// One for each type.
    std::deque<TrackedColumn> tracked_;
    ValueStore store_;
    Numbered<PublishedEntity> entities_;
    HandleTable by_handle_;
    /// An entry may be out of date if its entity holds nothing that is tracked.
    Table<std::uint32_t> by_slot_;
    std::uint64_t now_ = 0;
    std::size_t most_sent_bytes_ = 0;
    bool afresh_ = true;

    // Working lists.
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> unread_;
    /// Those that have lost a value or a referrer.
    std::vector<std::uint32_t> maybe_bare_;
    std::vector<Entity> gained_targets_;
    std::vector<Entity> lost_targets_;
    ByteWriter encoded_;
    ByteWriter pair_value_;
};

}  // namespace weft::detail::net
