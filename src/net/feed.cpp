#include "net/feed.hpp"

namespace weft {
namespace detail::net {

FeedState::FeedState(std::shared_ptr<PublisherState> of, const FeedOptions& options)
    : publisher(std::move(of)), options_(options), flights_(options.first_sequence) {
    if (options.packet_bytes < min_packet_bytes || options.packet_bytes > max_packet_bytes) {
        fail("FeedOptions::packet_bytes is " + std::to_string(options.packet_bytes) +
             ". Choose from 128 to 65,536.");
    }
    set_bytes_per_tick(options.bytes_per_tick);
    const Bytes description = published().catalogue().description();
    lanes_[0].bytes.assign(description.begin(), description.end());
    lanes_[0].start(0, options.packet_bytes - fragment_overhead);
    lanes_[0].id = options.first_sequence;
    active_lanes_ = 1;
    publisher->feeds.push_back(this);
}

FeedState::~FeedState() { std::erase(publisher->feeds, this); }

void FeedState::fail(std::string message) const {
    WorldView{publisher->world()}.fail(ErrorCode::invalid_argument, std::move(message));
}

void FeedState::set_bytes_per_tick(std::size_t bytes) {
    if (bytes < options_.packet_bytes) {
        fail("A feed was given " + std::to_string(bytes) +
             " bytes for each tick, which is less than one packet of " +
             std::to_string(options_.packet_bytes) + ". Raise it, or lower packet_bytes.");
    }
    options_.bytes_per_tick = bytes;
    budget_ = std::min(budget_, bytes);
}

bool FeedState::contains(Entity entity) const {
    const std::uint32_t number = entity != any ? places_.find(entity) : none;
    return number != none && places_[number].is_shown();
}

bool FeedState::settled() const {
    return !audience.is_behind(published()) && queue_.due() == 0 && active_lanes_ == 0 &&
           !flights_.any_open();
}

FeedStats FeedState::stats() const {
    std::size_t memory = sizeof(*this) + places_.bytes() + audience.bytes() + queue_.bytes() +
                         flights_.bytes() + oversized_.bytes() + withheld_.bytes();
    for (const Transfer& transfer : lanes_) memory += transfer.memory();
    const bool has_resources = places_[places_.find(any)].stage != Place::Stage::unsent;
    return {.entities = wanted_ - (has_resources ? 1 : 0),
            .waiting = queue_.due(),
            .packets = flights_.written(),
            .bytes = bytes_written_,
            .lost = flights_.lost(),
            .round_trip = flights_.round_trip(),
            .memory = memory};
}

}  // namespace detail::net

Feed::Feed() noexcept = default;
Feed::Feed(Feed&& other) noexcept = default;
Feed& Feed::operator=(Feed&& other) noexcept = default;
Feed::~Feed() = default;

detail::net::FeedState& Feed::state() const {
    if (state_ == nullptr) {
        detail::fail({}, ErrorCode::invalid_argument,
                     "This Feed is empty, or was moved from. Get one from Publisher::add_feed().");
    }
    state_->publisher->require_open("A Feed");
    return *state_;
}

std::size_t Feed::checked(std::size_t number) const {
    if (number < max_interests) return number;
    state().fail("set_interest() was given the number " + std::to_string(number) +
                 ", but a feed has interests from 0 to 6. Put several in one list or query.");
}

void Feed::watch(detail::WatchedQuery query, std::size_t number) {
    if (!query.is_of(state().publisher->world()))
        state().fail("A feed was given a query of another world. Use the publisher's.");
    state().audience.set(number, std::move(query));
}

void Feed::set_region(const detail::Region& region, std::size_t number) {
    if (!region.is_of(state().publisher->world()))
        state().fail("A feed was given an index of another world. Use the publisher's.");
    state().audience.set(checked(number), region);
}

void Feed::set_interest(std::span<const Entity> entities, std::size_t number) {
    state().audience.set(checked(number), entities);
}
void Feed::clear_interests() { state().audience.clear_interests(); }
void Feed::set_owned(std::span<const Entity> entities) {
    state().audience.set(max_interests, entities);
}
void Feed::set_priority(std::function<float(Entity)> priority) {
    state().priority = std::move(priority);
}
void Feed::set_bytes_per_tick(std::size_t bytes) { state().set_bytes_per_tick(bytes); }
bool Feed::write(std::vector<std::byte>& packet) { return state().write(packet); }
Result Feed::read_ack(std::span<const std::byte> packet) { return state().read_ack(packet); }
bool Feed::contains(Entity entity) const { return state().contains(entity); }
bool Feed::settled() const { return state().settled(); }
FeedStats Feed::stats() const { return state().stats(); }

}  // namespace weft
