#pragma once

// Decides which of a feed's due places are written next.
//
// While all fit, all go. Otherwise they share the link as in weighted fair queueing: a clock
// advances as places are served, each newcomer gets a turn 1 / priority ahead of it, and the
// earliest turns go first. A turn never moves, so nothing starves, and a place that waits costs
// nothing.

#include <functional>

#include "net/places.hpp"

namespace weft::detail::net {

class SendQueue {
public:
    explicit SendQueue(Places& places) : places_(places) {}

    /// After this, add() cannot fail for any place that exists.
    void make_room() { fresh_.cover(places_.end()); }
    /// Makes a place due. A departure does not wait behind others.
    WEFT_INLINE void add(std::uint32_t number) {
        Place& place = places_[number];
        due_ += place.due ? 0 : 1;
        place.due = true;
        if (!place.queued || place.stage == Place::Stage::leaving) fresh_.insert(number);
    }
    WEFT_INLINE void prefetch(std::uint32_t number) const { fresh_.prefetch(number); }
    /// Makes it no longer due. Wherever it is listed, it is then passed over.
    WEFT_INLINE void drop(Place& place) {
        due_ -= place.due ? 1 : 0;
        place.due = false;
    }
    [[nodiscard]] std::size_t due() const { return due_; }
    [[nodiscard]] std::size_t bytes() const { return fresh_.bytes() + bytes_of(chosen_, turns_); }

    /// Those that were chosen and have not been written, by rising place.
    [[nodiscard]] std::span<const std::uint32_t> chosen() const {
        return std::span{chosen_}.subspan(next_);
    }
    void advance() { ++next_; }

    /// Once chosen() is empty, fills it with about `budget` bytes' worth, and at least one place if
    /// any is due. No `cost(place)` is above `most`.
    template <class Cost, class Priority>
    void choose(std::size_t budget, std::size_t most, Cost cost, Priority priority) {
        chosen_.clear();
        next_ = 0;
        if (due_ == 0) return;
        if (!turns_.empty() || !(due_ <= budget / most || all_fit(budget, cost))) {
            std::size_t spent = 0;
            fresh_.for_each([&](std::uint32_t number) {
                Place& place = places_[number];
                if (place.due && place.stage == Place::Stage::leaving) {
                    spent += cost(place);
                    return;
                }
                if (place.due && !place.queued) wait(number, priority(place));
                fresh_.erase(number);
            });
            while (!turns_.empty()) {
                const Place& first = places_[turns_.front().place];
                const std::size_t size = first.due ? cost(first) : 0;
                if (spent != 0 && spent + size > budget) break;
                spent += size;
                serve_first();
            }
        }
        fresh_.for_each([&](std::uint32_t number) { chosen_.push_back(number); });
        fresh_.clear();
    }

private:
    struct Turn {
        double time;
        float weight;
        std::uint32_t place;
        bool operator>(const Turn& other) const {
            return time != other.time ? time > other.time : place > other.place;
        }
    };

    template <class Cost> bool all_fit(std::size_t budget, Cost cost) const {
        std::size_t total = 0;
        fresh_.for_each([&](std::uint32_t number) {
            if (total <= budget && places_[number].due) total += cost(places_[number]);
        });
        return total <= budget;
    }
    void wait(std::uint32_t number, float priority) {
        // NaN counts as the least.
        const float weight = priority > 1e-3F ? std::min(priority, 1e6F) : 1e-3F;
        turns_.push_back({clock_ + 1 / static_cast<double>(weight), weight, number});
        std::ranges::push_heap(turns_, std::greater{});
        places_[number].queued = true;
        weights_ += static_cast<double>(weight);
    }
    void serve_first() {
        std::ranges::pop_heap(turns_, std::greater{});
        const Turn turn = turns_.back();
        turns_.pop_back();
        places_[turn.place].queued = false;
        fresh_.insert(turn.place);
        if (turns_.empty()) {
            clock_ = weights_ = 0;
            return;
        }
        const auto weight = static_cast<double>(turn.weight);
        clock_ = std::min(clock_ + 1 / std::max(weights_, weight), turns_.front().time);
        weights_ -= weight;
    }

    Places& places_;
    /// Due since the last choice.
    NumberSet fresh_;
    /// A heap, with the earliest first.
    std::vector<Turn> turns_;
    std::vector<std::uint32_t> chosen_;
    std::size_t next_ = 0;
    std::size_t due_ = 0;
    double clock_ = 0;
    double weights_ = 0;
};

}  // namespace weft::detail::net
