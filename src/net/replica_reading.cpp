// From packets to the mirror, and from there to the world.

#include "io/contents.hpp"
#include "net/replica.hpp"

namespace weft::detail::net {

template <class Work> void ReplicaState::change_world(const char* operation, Work work) {
    view().require_idle(operation);
    if (busy_) {
        view().fail(ErrorCode::locked, std::string{operation} +
                                           "() was called from the replica's own on_departure "
                                           "listener. Call it after that has ended.");
    }
    busy_ = true;
    const Finally done{[&] { busy_ = false; }};
    if (!work()) return;
    // A listener of departures may restore the world again.
    do {
        if (in_doubt_) projection.doubt_all();
        in_doubt_ = false;
        projection.apply();
    } while (in_doubt_);
    projection.rethrow();
}

void ReplicaState::require_same_types(const char* operation) const {
    if (mirror != nullptr && !mirror->catalogue().is_current())
        io::or_error(view(), operation, [&] { mirror->renew_catalogue(); });
}

ReplicaState::ReplicaState(World& of, const ReplicaOptions& chosen)
    : options(chosen),
      alias_(of, false),
      errors_(view().heap().errors),
      projection(alias_.world, mirror, options) {
    view().require_idle("Replica");
    for (const auto* list : {&options.interpolated, &options.match_by}) {
        for (const Entity id : *list) {
            if (view().column(id).is_described() && !view().column(id).is_tag()) continue;
            view().fail(ErrorCode::invalid_id,
                        "Replica() was given " + to_string(id) +
                            " to interpolate or to match by. Give it the id of a component of the "
                            "client's world that has described fields.");
        }
    }
    on_marked_ =
        of.component<Replicated>().on_add([this](Entity entity) { projection.on_marked(entity); });
    on_restore_ = on_restore(of, [this] {
        in_doubt_ = replayed_ = true;
        if (!busy_) reconcile();
    });
}

void ReplicaState::require_world() const {
    if (WEFT_LIKELY(static_cast<bool>(alias_.weak.view()))) return;
    fail(errors_, ErrorCode::invalid_argument,
         "A Replica was used after its world was destroyed. Make a new one.");
}

Result ReplicaState::read(Bytes packet) {
    Result result;
    change_world("Replica::read", [&] {
        require_same_types("Replica::read");
        result = io::attempt("packet", [&] {
            take(packet);
            return Result{};
        });
        if (result && !in_doubt_ && std::exchange(replayed_, false))
            projection.drop_repeated_spawns();
        return static_cast<bool>(result);
    });
    return result;
}

void ReplicaState::reconcile() {
    change_world("Replica::reconcile", [&] {
        require_same_types("Replica::reconcile");
        return in_doubt_ = true;
    });
}

void ReplicaState::clear() {
    const Finally forget{[&] {
        if (busy_ || (mirror != nullptr && mirror->size() != 0)) return;
        projection.forget_mirror();
        mirror.reset();
        predicted.clear();
        link_ = {};
    }};
    change_world("Replica::clear", [&] {
        // This decodes nothing, so it works even if the types have changed.
        if (std::exchange(in_doubt_, false)) projection.doubt_all();
        if (mirror != nullptr) mirror->dismiss_all();
        return true;
    });
}

void ReplicaState::take(Bytes packet) {
    PacketHead head;
    ByteReader in = open_packet(packet, head);
    if (head.kind == PacketKind::ack)
        io::refuse("it is an acknowledgement. Give it to Feed::read_ack().");
    if (head.stream == 0) breach("it has no stream");
    if (link_.stream != 0 ? head.stream != link_.stream : head.flag) {
        io::refuse(
            link_.stream != 0
                ? "it is from another feed than this replica's. To change feeds, call clear()."
                : "its feed has served another replica. Give each a new feed.");
    }
    if (!link_.refusal.empty()) io::refuse(link_.refusal);
    const std::uint64_t sequence = link_.receipts.widen(head.sequence);
    if (link_.receipts.is_new(sequence)) {
        if (head.kind == PacketKind::fragment) {
            if (!take_fragment(in, head, sequence)) return;
        } else {
            // It is not acknowledged, so its entities come again.
            if (mirror == nullptr) return;
            const std::uint64_t tick = in.number();
            take_records(in.rest(), false, sequence, tick);
        }
        link_.receipts.add(sequence);
    }
    link_.stream = head.stream;
    link_.has_news = true;
}

bool ReplicaState::take_fragment(ByteReader& in, const PacketHead& head, std::uint64_t sequence) {
    TransferHead transfer;
    transfer.tick = in.number();
    const std::uint32_t number = in.below(lane_count);
    const std::uint64_t id = sequence - in.below(std::uint64_t{1} << 31U);
    transfer.size = in.u32();
    transfer.piece_size = in.below(max_packet_bytes);
    if (transfer.piece_size < min_packet_bytes - fragment_overhead)
        breach("a fragment is too small");
    const std::uint32_t piece = in.below(transfer.piece_count());
    if (in.rest().size() != transfer.size_of(piece)) breach("a fragment has the wrong size");
    if (transfer.size > options.max_entity_bytes) {
        io::refuse("the server sends " + std::to_string(transfer.size) +
                   " bytes in one piece, and the limit is " +
                   std::to_string(options.max_entity_bytes) +
                   ". If that is sound, raise ReplicaOptions::max_entity_bytes.");
    }
    if ((number == 0) == (mirror != nullptr)) return number == 0;

    Assembly& lane = link_.lanes[number];
    if (id < lane.id) return true;
    if (id == lane.id && transfer != lane.head) breach("a transfer's fragments disagree");
    if (id == lane.id && lane.has_piece[piece]) return true;
    const auto complete = [&](Bytes whole) {
        number == 0 ? take_catalogue(whole, head) : take_records(whole, true, id, transfer.tick);
    };
    if (transfer.piece_count() == 1) return complete(in.rest()), true;
    if (id > lane.id) {
        if (transfer.size > lane.bytes.capacity() && transfer.size > spare_memory() / 2)
            refuse_memory(options);
        lane.start(id, transfer);
    }
    std::ranges::copy(in.rest(), lane.bytes.data() + transfer.start_of(piece));
    if (lane.missing == 1) complete(lane.bytes);
    lane.has_piece[piece] = true;
    --lane.missing;
    return true;
}

void ReplicaState::take_catalogue(Bytes description, const PacketHead& head) {
    try {
        mirror = std::make_unique<Mirror>(view(), description, options);
    } catch (const io::Refusal& refusal) {
        link_.refusal = refusal.message;
        link_.refused_packet = head.sequence;
        link_.stream = head.stream;
        link_.has_news = true;
        throw;
    }
}

void ReplicaState::take_records(Bytes records, bool only_one, std::uint64_t sequence,
                                std::uint64_t tick) {
    mirror->read(records, only_one, sequence, tick, spare_memory());
    if (sequence < link_.last_tick_packet) return;
    link_.last_tick_packet = sequence;
    link_.last_tick = tick;
}

bool ReplicaState::write_ack(std::vector<std::byte>& packet) {
    const bool refuses = !link_.refusal.empty();
    const auto newest = static_cast<std::uint32_t>(link_.receipts.newest());
    std::byte* at = begin_packet(
        packet, records_overhead + (refuses ? max_reason_bytes : packet_window / 8),
        {PacketKind::ack, refuses, link_.stream, refuses ? link_.refused_packet : newest});
    if (refuses) {
        at = copy_short_bytes(
            at, io::as_bytes(std::string_view{link_.refusal}.substr(0, max_reason_bytes)));
    } else if (link_.stream != 0) {
        at = link_.receipts.write(at);
    }
    end_packet(packet, at);
    return std::exchange(link_.has_news, false) || refuses;
}

std::size_t ReplicaState::bytes() const {
    std::size_t total =
        sizeof(*this) + bytes_of(predicted) + (mirror != nullptr ? mirror->bytes() : 0);
    for (const Assembly& lane : link_.lanes) total += bytes_of(lane.bytes);
    return total;
}

std::size_t ReplicaState::spare_memory() const {
    return options.max_memory - std::min(options.max_memory, bytes());
}

}  // namespace weft::detail::net
