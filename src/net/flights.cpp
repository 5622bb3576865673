#include "net/flights.hpp"

#include <cmath>

namespace weft::detail::net {

bool Flights::make_room() {
    if (flights_.size() == packet_window) {
        if (flights_[flights_.first()].fate == Flight::Fate::open) return false;
        forget_oldest();
    }
    flights_.make_room(1);
    return true;
}

void Flights::add(Flight flight) {
    flight.sequence = next_sequence();
    flight.first_place = places.end() - flight.place_count;
    flights_.push(flight);
    ++open_;
}

// A client that has fallen silent is asked less and less often, but never so seldom that it would
// notice once it is back.
std::uint64_t Flights::patience() const {
    const auto usual = static_cast<std::uint64_t>(std::ceil(round_trip_ + 2 * jitter_)) + 2;
    return std::max(usual, std::min<std::uint64_t>(usual << silence_, 32));
}

void Flights::note_answer(std::uint64_t newest, std::uint64_t now) {
    constexpr double longest = 1024;
    silence_ = 0;
    if (newest < answered_) return;
    // One that was forgotten before its answer came shows that the patience is too short.
    const double sample = std::min(longest, newest >= flights_.first()
                                                ? static_cast<double>(now - flights_[newest].tick)
                                                : 2 * static_cast<double>(patience()));
    if (answered_ == 0) {
        round_trip_ = sample;
        jitter_ = sample / 4;
    } else {
        jitter_ += (std::abs(sample - round_trip_) - jitter_) / 4;
        round_trip_ += (sample - round_trip_) / 8;
    }
    answered_ = newest + 1;
}

void Flights::forget_settled() {
    constexpr std::uint64_t reordering = 32;
    while (!flights_.empty()) {
        const Flight::Fate fate = flights_[flights_.first()].fate;
        if (fate == Flight::Fate::open ||
            (fate == Flight::Fate::lost && flights_.first() + reordering > answered_))
            return;
        forget_oldest();
    }
}

void Flights::forget_oldest() {
    const Flight flight = flights_.pop();
    places.drop_before(flight.first_place + flight.place_count);
}

}  // namespace weft::detail::net
