#include "net/publisher.hpp"

#include "io/contents.hpp"
#include "net/feed.hpp"

namespace weft {
namespace detail::net {

PublisherState::PublisherState(World& of, const PublisherOptions& options)
    : alias_(of, false), errors_(WorldView{of}.heap().errors), weak_(of, this) {
    const WorldView view{of};
    view.require_idle("Publisher");
    try {
        published.emplace(of, options);
    } catch (const io::Refusal& refusal) {
        view.fail(ErrorCode::invalid_argument, "Publisher(): " + refusal.message);
    }
    on_restore_ = on_restore(of, [this] { restored_ = true; });
}

void PublisherState::close() noexcept {
    on_restore_.disconnect();
    for (FeedState* feed : feeds) feed->audience.close();
    published.reset();
}

void PublisherState::require_open(const char* operation) const {
    if (WEFT_LIKELY(published.has_value())) return;
    fail(errors_, ErrorCode::invalid_argument,
         std::string{operation} +
             " was used after its publisher or its world was destroyed. Make a new one.");
}

void PublisherState::tick(std::uint64_t number) {
    const WorldView view{world()};
    view.require_idle("Publisher::tick");
    // For a feed that is further behind, looking at all that it has is less work.
    Ring<Entity>& changes = published->changes;
    std::uint64_t oldest = changes.end();
    for (const FeedState* feed : feeds) {
        const std::uint64_t position = feed->audience.position();
        if (position >= changes.first() && changes.end() - position <= published->size())
            oldest = std::min(oldest, position);
    }
    changes.drop_before(oldest);

    for (FeedState* feed : feeds) feed->audience.gather();
    io::or_error(view, "Publisher::tick", [&] { published->update(restored_); });
    restored_ = false;
    last_tick = number;
}

}  // namespace detail::net

Publisher::Publisher(World& world, const PublisherOptions& options)
    : state_(std::make_shared<detail::net::PublisherState>(world, options)) {}

Publisher& Publisher::operator=(Publisher&& other) noexcept {
    Publisher taken{std::move(other)};
    state_.swap(taken.state_);
    return *this;
}

Publisher::~Publisher() {
    if (state_ != nullptr) state_->close();
}

detail::net::PublisherState& Publisher::state() const {
    if (state_ == nullptr)
        detail::fail({}, ErrorCode::invalid_argument,
                     "This Publisher was moved from. Make a new one.");
    state_->require_open("A Publisher");
    return *state_;
}

Feed Publisher::add_feed(const FeedOptions& options) {
    FeedOptions chosen = options;
    detail::net::PublisherState& self = state();
    if (chosen.stream == 0) chosen.stream = ++self.last_stream;
    Feed feed;
    feed.state_ = std::make_unique<detail::net::FeedState>(state_, chosen);
    return feed;
}

void Publisher::tick() { tick(last_tick() + 1); }
void Publisher::tick(std::uint64_t number) { state().tick(number); }
std::uint64_t Publisher::last_tick() const { return state().last_tick; }
std::size_t Publisher::size() const { return state().published->size(); }
std::size_t Publisher::bytes() const { return state().published->bytes(); }

}  // namespace weft
