// From what the audience wants to packets.

#include "net/feed.hpp"

namespace weft::detail::net {

PacketHead FeedState::head(PacketKind kind) const {
    return {kind, !lanes_[0].is_active(), options_.stream, flights_.next_sequence()};
}

bool FeedState::write(std::vector<std::byte>& packet) {
    Finally leave_empty{[&] { packet.clear(); }};
    if (!published().is_whole()) return false;
    catch_up();
    if ((queue_.due() == 0 && active_lanes_ == 0) || !flights_.make_room()) return false;
    // The two kinds take turns, so that neither can hold up the other.
    if ((fragments_first_ || lanes_[0].has_unsent()) && write_fragment(packet)) {
        fragments_first_ = false;
    } else if (!lanes_[0].has_unsent() && write_records(packet)) {
        fragments_first_ = true;
    } else if (!write_fragment(packet)) {
        return false;
    }
    leave_empty.dismiss();
    return true;
}

void FeedState::catch_up() {
    if (audience.is_behind(published())) {
        bool has_room = false;
        audience.update(published(), [&](std::uint32_t number, Audience::News news) {
            if (WEFT_UNLIKELY(!std::exchange(has_room, true))) queue_.make_room();
            review(number, news);
        });
        most_wanted_ = std::max(most_wanted_, wanted_);
    }
    if (tick_ != published().now()) {
        tick_ = published().now();
        budget_ = options_.bytes_per_tick;
        flights_.expire(tick_, [&](const Flight& flight) { on_lost(flight); });
    }
    for (std::size_t room = room_to_expose(); room != 0 && !withheld_.empty(); --room) {
        const std::uint32_t number = withheld_.pop();
        places_[number].queued = false;
        if (places_[number].due) queue_.add(number);
    }
}

WEFT_INLINE void FeedState::review(std::uint32_t number, Audience::News news) {
    Place& place = places_[number];
    const bool was_wanted = place.is_shown();
    if (news == Audience::News::unwanted) {
        if (was_wanted) {
            --wanted_;
            place.died = !WorldView{publisher->world()}.alive(place.entity);
            begin_stage(number, place.exposed ? Place::Stage::leaving : Place::Stage::unsent);
        }
        places_.release_if_unused(number);
    } else if (!was_wanted || news == Audience::News::renewed ||
               place.owned != Audience::is_owned(place)) {
        wanted_ += was_wanted ? 0 : 1;
        place.owned = Audience::is_owned(place);
        begin_stage(number, Place::Stage::entering);
    } else if (news == Audience::News::changed) {
        queue_.add(number);
    }
}

void FeedState::begin_stage(std::uint32_t number, Place::Stage stage) {
    Place& place = places_[number];
    for (std::size_t lane = 1; place.in_fragments; ++lane) {
        if (!lanes_[lane].is_active() || lanes_[lane].place != number) continue;
        lanes_[lane].stop();
        --active_lanes_;
        place.in_fragments = false;
    }
    place.stage = stage;
    place.since = flights_.next_sequence();
    stage != Place::Stage::unsent ? queue_.add(number) : queue_.drop(place);
}

// A place is kept until its departure is acknowledged. So a client that acknowledges none is shown
// no more entities, once those places outnumber the rest.
std::size_t FeedState::room_to_expose() const {
    const std::size_t most = 2 * most_wanted_ + 1024;
    return most > exposed_ ? most - exposed_ : 0;
}

WEFT_INLINE void FeedState::expose(Place& place) {
    exposed_ += place.exposed ? 0 : 1;
    place.exposed = true;
    queue_.drop(place);
}

// One that is queued already comes round again from there.
void FeedState::park(Ring<std::uint32_t>& queue, std::uint32_t number) {
    if (places_[number].queued) return;
    queue.push(number);
    places_[number].queued = true;
}

void FeedState::choose() {
    const std::size_t room = options_.packet_bytes - records_overhead;
    const std::size_t packets = budget_ / options_.packet_bytes + 1;
    // As if the record before it were of its kind, and lay near.
    const auto cost = [&](const Place& place) -> std::size_t {
        if (place.stage == Place::Stage::leaving) return 3;
        const std::size_t size = lone_writer_.prepare(published(), 0, place);
        const std::size_t list = place.stage == Place::Stage::known ? 2 : 0;
        return size > room || size <= list ? 1 : size - list;
    };
    lone_writer_.restart();
    queue_.choose(
        budget_ - std::min(budget_, packets * records_overhead), published().most_sent_bytes() + 8,
        cost, [&](const Place& place) {
            constexpr float of_resources = 100;
            return place.entity == any ? of_resources : priority ? priority(place.entity) : 1;
        });
}

// A place leads to an item and that to its values, so each is asked for a stretch before the next.
WEFT_INLINE void FeedState::look_ahead(const Published& source) const {
    constexpr std::size_t stretch = 8;
    const std::span<const std::uint32_t> chosen = queue_.chosen();
    if (chosen.size() <= 3 * stretch) return;
    prefetch(&places_[chosen[3 * stretch]]);
    if (const std::uint32_t item = places_[chosen[2 * stretch]].item; item != none)
        prefetch(&source[item]);
    if (const std::uint32_t item = places_[chosen[stretch]].item; item != none)
        source[item].values.prefetch();
}

bool FeedState::write_records(std::vector<std::byte>& packet) {
    const std::size_t size = std::min(options_.packet_bytes, budget_);
    if (size <= records_overhead || queue_.due() == 0) return false;
    const Published& source = published();
    std::byte* at = begin_packet(packet, size, head(PacketKind::records));
    at = put_count(at, publisher->last_tick);
    const std::byte* const end = packet.data() + size - checksum_bytes;
    const std::uint32_t sequence = flights_.next_sequence();
    const std::uint64_t first = flights_.places.end();
    // If it throws, the places written so far belong to a packet that is never sent.
    Finally undo{[&] {
        while (flights_.places.end() != first) queue_.add(flights_.places.pop_newest());
    }};
    writer_.restart();
    for (;; queue_.advance()) {
        if (WEFT_UNLIKELY(queue_.chosen().empty())) {
            choose();
            if (queue_.chosen().empty()) break;
        }
        look_ahead(source);
        const std::uint32_t number = queue_.chosen().front();
        Place& place = places_[number];
        if (!place.due) continue;
        const auto written = [&](std::byte* record_end) {
            flights_.places.push(number);
            at = record_end;
            place.last_packet = sequence;
            expose(place);
        };
        if (std::byte* record_end = writer_.write_like_last(at, end, source, number, place)) {
            written(record_end);
            continue;
        }
        if (WEFT_UNLIKELY(!place.exposed) && room_to_expose() == 0) {
            park(withheld_, number);
            continue;
        }
        const std::size_t record = place.in_fragments ? 0 : writer_.prepare(source, number, place);
        if (record == 0) {
            queue_.drop(place);
        } else if (WEFT_LIKELY(record <= static_cast<std::size_t>(end - at))) {
            written(writer_.write(at, source.catalogue(), place));
        } else if (record > options_.packet_bytes - records_overhead) {
            park(oversized_, number);
        } else {
            break;
        }
    }
    undo.dismiss();
    if (flights_.places.end() == first) return false;
    send(packet, at, {.place_count = static_cast<std::uint32_t>(flights_.places.end() - first)});
    return true;
}

void FeedState::start_transfers() {
    for (std::size_t lane = 1; lane < lane_count && !oversized_.empty();) {
        Transfer& transfer = lanes_[lane];
        if (transfer.is_active()) {
            ++lane;
            continue;
        }
        const std::uint32_t number = oversized_.pop();
        Place& place = places_[number];
        place.queued = false;
        if (!place.due) continue;
        // It stays due unless it goes from here, whether it has shrunk or this throws.
        queue_.add(number);
        if (place.in_fragments || (!place.exposed && room_to_expose() == 0)) continue;
        lone_writer_.restart();
        const std::size_t size = lone_writer_.prepare(published(), number, place);
        if (size + 4 <= options_.packet_bytes - records_overhead) continue;
        transfer.bytes.resize(size);
        lone_writer_.write(transfer.bytes.data(), published().catalogue(), place);
        transfer.start(publisher->last_tick, options_.packet_bytes - fragment_overhead);
        transfer.id = flights_.next_sequence();
        transfer.place = number;
        transfer.state = tick_;
        ++active_lanes_;
        place.in_fragments = true;
        expose(place);
    }
}

bool FeedState::write_fragment(std::vector<std::byte>& packet) {
    start_transfers();
    if (active_lanes_ == 0) return false;
    std::size_t lane = lanes_[0].has_unsent() ? 0 : last_lane_ + 1;
    for (const std::size_t end = lane + lane_count; !lanes_[lane % lane_count].has_unsent();) {
        if (++lane == end) return false;
    }
    lane %= lane_count;
    Transfer& transfer = lanes_[lane];
    const std::uint32_t piece = transfer.next_piece();
    const Bytes bytes =
        Bytes{transfer.bytes}.subspan(transfer.head.start_of(piece), transfer.head.size_of(piece));
    if (bytes.size() + fragment_overhead > budget_) return false;

    std::byte* at =
        begin_packet(packet, bytes.size() + fragment_overhead, head(PacketKind::fragment));
    for (const std::uint64_t number : std::initializer_list<std::uint64_t>{
             transfer.head.tick, lane, flights_.next_sequence() - transfer.id, transfer.head.size,
             transfer.head.piece_size, piece})
        at = put_count(at, number);
    send(packet, copy_short_bytes(at, bytes),
         {.transfer = transfer.id, .piece = piece, .lane = static_cast<std::uint8_t>(lane)});
    transfer.sent(piece);
    last_lane_ = lane;
    return true;
}

void FeedState::send(std::vector<std::byte>& packet, std::byte* end, Flight flight) {
    end_packet(packet, end);
    flight.tick = tick_;
    flights_.add(flight);
    budget_ -= packet.size();
    bytes_written_ += packet.size();
}

}  // namespace weft::detail::net
