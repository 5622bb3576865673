#pragma once

// The packets that a feed has written, until each is acknowledged or forgotten. Time is counted in
// ticks.

#include "net/packet.hpp"

namespace weft::detail::net {

struct Flight {
    enum class Fate : std::uint8_t { open, lost, arrived };

    std::uint64_t tick = 0;
    /// Where its places lie in Flights::places.
    std::uint64_t first_place = 0;
    std::uint32_t place_count = 0;
    std::uint32_t sequence = 0;
    /// For a fragment: the Transfer's id, and which of its pieces this is.
    std::uint32_t transfer = 0;
    std::uint32_t piece = 0;
    std::uint8_t lane = lane_count;
    Fate fate = Fate::open;

    [[nodiscard]] bool is_fragment() const { return lane != lane_count; }
};

class Flights {
public:
    explicit Flights(std::uint32_t first_sequence) : first_sequence_(first_sequence) {}

    [[nodiscard]] std::uint32_t next_sequence() const {
        return first_sequence_ + static_cast<std::uint32_t>(flights_.end());
    }
    /// Whether the packet is one that has been written.
    [[nodiscard]] bool has_written(std::uint32_t sequence) const {
        return is_later(next_sequence(), sequence) && next_sequence() - sequence <= flights_.end();
    }
    [[nodiscard]] std::uint64_t written() const { return flights_.end(); }
    [[nodiscard]] std::uint64_t lost() const { return lost_; }
    [[nodiscard]] bool any_open() const { return open_ != 0; }
    [[nodiscard]] double round_trip() const { return round_trip_; }
    [[nodiscard]] std::size_t bytes() const { return flights_.bytes() + places.bytes(); }

    /// Whether another packet may be written. If so, add() cannot fail.
    bool make_room();
    /// Its places are the last `flight.place_count` that were pushed.
    void add(Flight flight);

    /// Calls `on_lost(const Flight&)` for each that has now waited too long. It is kept for a
    /// while, as its acknowledgement may only be late.
    template <class OnLost> void expire(std::uint64_t now, OnLost on_lost) {
        const std::uint64_t patience = this->patience();
        const std::uint64_t before = lost_;
        for (expired_ = std::max(expired_, flights_.first()); expired_ != flights_.end();
             ++expired_) {
            Flight& flight = flights_[expired_];
            if (flight.fate != Flight::Fate::open) continue;
            if (now - flight.tick < patience) break;
            flight.fate = Flight::Fate::lost;
            --open_;
            ++lost_;
            on_lost(flight);
        }
        if (lost_ != before && silence_ < most_doublings) ++silence_;
    }

    /// Bit n of `earlier` stands for the packet n + 1 before the newest. Calls
    /// `on_arrived(const Flight&)` once for each packet ever.
    template <class OnArrived>
    void acknowledge(std::uint32_t newest, Bytes earlier, std::uint64_t now, OnArrived on_arrived) {
        const std::uint64_t last = flights_.end() - (next_sequence() - newest);
        note_answer(last, now);
        const std::uint64_t reach = std::min<std::uint64_t>(8 * earlier.size(), last);
        for (std::uint64_t at = std::max(last - reach, flights_.first()); at <= last; ++at) {
            Flight& flight = flights_[at];
            const auto bit = static_cast<std::size_t>(last - at - 1);
            if (flight.fate == Flight::Fate::arrived ||
                (at != last && (std::to_integer<unsigned>(earlier[bit / 8]) >> bit % 8 & 1U) == 0))
                continue;
            open_ -= flight.fate == Flight::Fate::open ? 1 : 0;
            flight.fate = Flight::Fate::arrived;
            on_arrived(flight);
        }
        forget_settled();
    }

    Ring<std::uint32_t> places;

private:
    static constexpr unsigned most_doublings = 5;

    [[nodiscard]] std::uint64_t patience() const;
    void note_answer(std::uint64_t newest, std::uint64_t now);
    void forget_settled();
    void forget_oldest();

    const std::uint32_t first_sequence_;
    Ring<Flight> flights_;
    /// None before this position is open.
    std::uint64_t expired_ = 0;
    /// One past the newest that has been acknowledged.
    std::uint64_t answered_ = 0;
    std::uint64_t lost_ = 0;
    std::size_t open_ = 0;
    double round_trip_ = 0;
    double jitter_ = 4;
    /// How often packets have been lost since the client was last heard from.
    unsigned silence_ = 0;
};

}  // namespace weft::detail::net
