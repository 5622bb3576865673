// What a feed does once it knows a packet's fate. None of it allocates.

#include "net/feed.hpp"

namespace weft::detail::net {

Result FeedState::read_ack(Bytes packet) {
    return io::attempt("ack", [&] {
        PacketHead head;
        ByteReader in = open_packet(packet, head);
        if (head.kind != PacketKind::ack)
            io::refuse("it is a feed's packet. Give it to Replica::read().");
        // A replica that has read nothing knows of no stream.
        if (head.stream == 0 && !head.flag && in.rest().empty()) return Result{};
        if (head.stream != options_.stream) io::refuse("it answers another feed. Drop it.");
        if (!flights_.has_written(head.sequence)) breach("it answers a packet that was never sent");
        if (head.flag) {
            if (in.rest().size() > max_reason_bytes) breach("its reason is too long");
            std::string reason{io::as_text(in.rest())};
            std::ranges::replace_if(reason, [](char c) { return c < ' ' || c > '~'; }, '?');
            io::refuse("the client refuses this feed, and says: " + reason);
        }
        if (in.rest().size() > packet_window / 8) breach("it reaches too far back");
        flights_.acknowledge(head.sequence, in.rest(), published().now(),
                             [&](const Flight& flight) { on_arrived(flight); });
        return Result{};
    });
}

Transfer* FeedState::transfer_of(const Flight& flight) {
    Transfer& transfer = lanes_[flight.lane];
    return transfer.is_active() && transfer.id == flight.transfer ? &transfer : nullptr;
}

void FeedState::on_arrived(const Flight& flight) {
    for (std::uint32_t i = 0; i < flight.place_count; ++i)
        confirm(flights_.places[flight.first_place + i], flight.sequence, flight.tick);
    Transfer* transfer = flight.is_fragment() ? transfer_of(flight) : nullptr;
    if (transfer == nullptr) return;
    transfer->arrived(flight.piece);
    if (transfer->is_active()) return;
    --active_lanes_;
    if (transfer->place == none) return;
    Place& place = places_[transfer->place];
    place.in_fragments = false;
    confirm(transfer->place, transfer->id, transfer->state);
    // Its changes were passed over meanwhile.
    queue_.add(transfer->place);
}

WEFT_INLINE void FeedState::confirm(std::uint32_t number, std::uint32_t sequence,
                                    std::uint64_t tick) {
    Place& place = places_[number];
    if (WEFT_LIKELY(place.stage == Place::Stage::known)) {
        // A packet from before this stage has no later tick than the one that began it.
        place.acknowledged = std::max(place.acknowledged, tick);
    } else if (is_later(place.since, sequence)) {
        return;
    } else if (place.stage == Place::Stage::entering) {
        place.stage = Place::Stage::known;
        place.acknowledged = tick;
    } else if (place.stage == Place::Stage::leaving) {
        --exposed_;
        place.exposed = false;
        begin_stage(number, Place::Stage::unsent);
        places_.release_if_unused(number);
    }
}

void FeedState::on_lost(const Flight& flight) {
    for (std::uint32_t i = 0; i < flight.place_count; ++i) {
        const std::uint32_t number = flights_.places[flight.first_place + i];
        const Place& place = places_[number];
        if (place.last_packet == flight.sequence && place.stage != Place::Stage::unsent)
            queue_.add(number);
    }
    if (Transfer* transfer = flight.is_fragment() ? transfer_of(flight) : nullptr)
        transfer->lost(flight.piece);
}

}  // namespace weft::detail::net
