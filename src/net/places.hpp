#pragma once

// A feed calls each entity by a small number of its own, its place. A place is used again only once
// the client has acknowledged its departure, so packets need no handles after the first.

#include "net/containers.hpp"

namespace weft::detail::net {

struct Place {
    enum class Stage : std::uint8_t {
        unsent,    ///< The client is not to have it, and has not.
        entering,  ///< It is sent whole, until one such packet is acknowledged.
        known,     ///< It is sent what has changed since `acknowledged`.
        leaving,
    };

    /// Null if the place is free.
    Entity entity;
    /// The newest tick whose state the client is known to have.
    std::uint64_t acknowledged = 0;
    /// Its number among the published entities, or `none`.
    std::uint32_t item = none;
    /// The parent's place, and how many places have this one as theirs.
    std::uint32_t parent = none;
    std::uint32_t children = 0;
    /// The first packet of the present stage, and the last that carried it.
    std::uint32_t since = 0;
    std::uint32_t last_packet = 0;
    /// A bit for each interest that has it.
    std::uint8_t interests = 0;
    Stage stage = Stage::unsent;
    /// Whether the present stage includes the owner's components.
    bool owned : 1 = false;
    /// Whether the client may have it.
    bool exposed : 1 = false;
    bool died : 1 = false;
    bool due : 1 = false;
    bool in_fragments : 1 = false;
    /// It is in one of the queues, which it stays in even if it is freed.
    bool queued : 1 = false;
    /// For the Audience's own lists.
    bool touched : 1 = false;
    bool listed : 1 = false;

    /// Whether the client is to have it.
    [[nodiscard]] bool is_shown() const {
        return stage == Stage::entering || stage == Stage::known;
    }
};

class Places {
public:
    Place& operator[](std::uint32_t number) { return places_[number]; }
    const Place& operator[](std::uint32_t number) const { return places_[number]; }
    /// An entity's place, or `none`.
    [[nodiscard]] WEFT_INLINE std::uint32_t find(Entity entity) const {
        return by_handle_.find(entity);
    }
    WEFT_INLINE void prefetch(Entity entity) const { by_handle_.prefetch(entity); }
    [[nodiscard]] std::size_t size() const { return by_handle_.size(); }
    [[nodiscard]] std::uint32_t end() const { return places_.end(); }
    /// `visit` may free its own place, and must open none.
    template <class Visit> void for_each(Visit visit) const { used_.for_each(visit); }
    [[nodiscard]] std::size_t bytes() const {
        return places_.bytes() + by_handle_.bytes() + used_.bytes();
    }

    /// Finds or makes.
    WEFT_INLINE std::uint32_t open(Entity entity) {
        const std::uint32_t known = find(entity);
        return WEFT_LIKELY(known != none) ? known : add(entity);
    }
    /// Frees a place if nothing needs it.
    void release_if_unused(std::uint32_t number) {
        Place& place = places_[number];
        if (place.stage != Place::Stage::unsent || place.interests != 0 || place.children != 0 ||
            place.touched || !place.entity)
            return;
        by_handle_.erase(place.entity);
        used_.erase(number);
        places_.give_back(number);
        place = {.entity = {}, .queued = place.queued};
    }

private:
    std::uint32_t add(Entity entity) {
        by_handle_.make_room();
        used_.cover(places_.end() + 1);
        const std::uint32_t number = places_.take();
        places_[number].entity = entity;
        by_handle_.put(entity, number);
        used_.insert(number);
        return number;
    }

    Numbered<Place> places_;
    HandleTable by_handle_;
    NumberSet used_;
};

}  // namespace weft::detail::net
