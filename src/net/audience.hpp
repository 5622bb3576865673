#pragma once

// Which entities one feed is to be sent: its interests, and the ancestors of what is in them.

#include <array>

#include "net/published.hpp"
#include "net/send_queue.hpp"

namespace weft::detail::net {

class Audience : Pinned {
public:
    /// The interest that holds what is owned.
    static constexpr std::size_t owned = Feed::max_interests;

    enum class News : std::uint8_t {
        unwanted,
        same,
        changed,
        /// It was published since the last update, so nothing says what it lost before that.
        renewed,
    };

    Audience(Places& places, SendQueue& queue);

    void set(std::size_t number, WatchedQuery query);
    void set(std::size_t number, const Region& region);
    void set(std::size_t number, std::span<const Entity> entities);
    void clear_interests();
    /// Lets go of the world.
    void close() noexcept;

    /// Takes what the watches have to report. Not safe beside other feeds.
    void gather();
    /// How far it has read the publisher's changes.
    [[nodiscard]] std::uint64_t position() const { return position_; }
    [[nodiscard]] bool is_behind(const Published& published) const {
        return interests_changed_ || tick_ != published.now();
    }
    /// Catches up. A place with nothing but new values goes straight into the queue. For each other
    /// that may have changed, entered or left, it calls `review(place, News)`. If either throws,
    /// the next call does it all again.
    template <class Review> void update(const Published& published, Review review) {
        find_news(published);
        for (const std::uint32_t number : touched_) {
            Place& place = places_[number];
            place.touched = false;
            review(number, is_wanted(place) ? news_of(published, place) : News::unwanted);
        }
        touched_.clear();
        tick_ = published.now();
        position_ = published.changes.end();
        interests_changed_ = afresh_ = false;
    }
    [[nodiscard]] static bool is_owned(const Place& place) {
        return (place.interests >> owned & 1U) != 0;
    }
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Step {
        Entity entity;
        bool enters;
    };
    struct Interest {
        std::unique_ptr<WatchedQuery> query;
        std::optional<Region> region;
        /// All that is in it. A query's is out of date unless it is `replaced`.
        std::vector<Entity> members;
        /// What a query has gained and lost since.
        std::vector<Step> steps;
        /// Whether the places have yet to be made to agree with `members`.
        bool replaced = false;
        /// Whether a query's steps leave something out.
        bool lost = false;
    };

    Interest& replace(std::size_t number);
    void find_news(const Published& published);
    void apply(std::size_t number);
    void read_changes(const Published& published);
    void look_at(const Published& published, std::uint32_t number);
    void touch(std::uint32_t number);
    void follow_parent(const Published& published, std::uint32_t number);

    [[nodiscard]] bool is_wanted(const Place& place) const {
        return place.item != none && (everything_ || place.interests != 0 || place.children != 0);
    }
    [[nodiscard]] WEFT_INLINE News news_of(const Published& published, const Place& place) const {
        const PublishedEntity& item = published[place.item];
        if ((is_owned(place) ? item.changed : item.changed_for_all) <= tick_) return News::same;
        const std::uint32_t age = static_cast<std::uint32_t>(published.now()) - item.born;
        return age < published.now() - tick_ ? News::renewed : News::changed;
    }

    Places& places_;
    SendQueue& queue_;
    std::array<Interest, owned + 1> interests_;
    /// A bit for each interest that is a query.
    unsigned watched_ = 0;
    bool everything_ = true;
    bool interests_changed_ = true;
    /// Every place must be looked at, and with `everything_` every published entity.
    bool afresh_ = true;
    std::uint64_t tick_ = 0;
    std::uint64_t position_ = 0;
    std::vector<std::uint32_t> touched_;
    /// The places whose parent may have to follow a change to their children.
    std::vector<std::uint32_t> ancestors_;
};

}  // namespace weft::detail::net
