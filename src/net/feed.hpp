#pragma once

// A feed never sends a packet again. It sends an entity again, as it is now: every value that has
// changed since the newest state that the client has acknowledged. Whichever of those packets the
// client reads last, it has a state that the entity really had.

#include "net/audience.hpp"
#include "net/flights.hpp"
#include "net/publisher.hpp"
#include "net/record_writer.hpp"
#include "net/send_queue.hpp"
#include "net/transfer.hpp"

namespace weft::detail::net {

class FeedState : Pinned {
    // First, as `audience` is made from them.
    Places places_;
    SendQueue queue_{places_};

public:
    FeedState(std::shared_ptr<PublisherState> of, const FeedOptions& options);
    ~FeedState();

    void set_bytes_per_tick(std::size_t bytes);
    bool write(std::vector<std::byte>& packet);
    Result read_ack(Bytes packet);

    [[nodiscard]] bool contains(Entity entity) const;
    [[nodiscard]] bool settled() const;
    [[nodiscard]] FeedStats stats() const;
    /// Reports a mistake in an argument.
    [[noreturn]] void fail(std::string message) const;

    const std::shared_ptr<PublisherState> publisher;
    Audience audience{places_, queue_};
    std::function<float(Entity)> priority;

private:
    [[nodiscard]] const Published& published() const { return *publisher->published; }
    [[nodiscard]] PacketHead head(PacketKind kind) const;

    void catch_up();
    void review(std::uint32_t number, Audience::News news);
    void begin_stage(std::uint32_t number, Place::Stage stage);
    void expose(Place& place);
    [[nodiscard]] std::size_t room_to_expose() const;
    void park(Ring<std::uint32_t>& queue, std::uint32_t number);

    bool write_records(std::vector<std::byte>& packet);
    void choose();
    void look_ahead(const Published& source) const;
    bool write_fragment(std::vector<std::byte>& packet);
    void start_transfers();
    void send(std::vector<std::byte>& packet, std::byte* end, Flight flight);

    void on_arrived(const Flight& flight);
    void on_lost(const Flight& flight);
    void confirm(std::uint32_t number, std::uint32_t sequence, std::uint64_t tick);
    [[nodiscard]] Transfer* transfer_of(const Flight& flight);

    FeedOptions options_;
    Flights flights_;
    RecordWriter writer_;
    /// For records that are not part of the packet being written.
    RecordWriter lone_writer_;
    std::array<Transfer, lane_count> lanes_;
    std::size_t active_lanes_ = 0;
    std::size_t last_lane_ = 0;
    bool fragments_first_ = true;
    /// Places that wait for a lane, and for room_to_expose().
    Ring<std::uint32_t> oversized_;
    Ring<std::uint32_t> withheld_;

    std::uint64_t tick_ = 0;
    std::size_t budget_ = 0;
    std::uint64_t bytes_written_ = 0;
    /// The places that are entering or known; the most that were; and those that are `exposed`.
    std::size_t wanted_ = 0;
    std::size_t most_wanted_ = 0;
    std::size_t exposed_ = 0;
};

}  // namespace weft::detail::net
