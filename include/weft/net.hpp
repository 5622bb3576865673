#pragma once

// Replication: a Publisher follows a server's world, a Feed writes packets for one client, and a
// Replica reads them into that client's world. Packets may be lost, repeated and reordered. The
// program carries them; nothing here opens a socket. Needs the target weft::net.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/detail/doors/interest.hpp>

namespace weft {

namespace detail::net {
class PublisherState;
class FeedState;
class ReplicaState;
}  // namespace detail::net

/// Sends a float or a double in fewer bits: `{position, "x", -1000, 1000, 16}`.
///
/// A value outside the range arrives as the nearer end. Both ends, their middle and NaN are exact.
struct Quantised {
    /// A component or a resource that the publisher sends.
    Entity component{};
    /// A field such as "x" or "at.x". A struct or an array stands for each float in it, and an
    /// empty name for each one in the component.
    std::string field{};
    double low = 0;      ///< The least value.
    double high = 1;     ///< The greatest value.
    unsigned bits = 16;  ///< From 2 to 32.
};

/// What a Publisher sends. Each id is that of a type with described fields.
struct PublisherOptions {
    /// Components, tags and relations. Disabled and Prefab are always sent.
    std::vector<Entity> components{};
    /// More of those, which a feed is sent only for the entities in its Feed::set_owned().
    std::vector<Entity> owner_only{};
    /// Resources, which every feed is sent.
    std::vector<Entity> resources{};
    /// The floats that need not be exact.
    std::vector<Quantised> quantised{};
};

/// How a Feed uses its link.
struct FeedOptions {
    /// The size of the largest packet, from 128 to 65,536.
    std::size_t packet_bytes = 1200;
    /// The most that it writes between two ticks, headers included. At least `packet_bytes`.
    std::size_t bytes_per_tick = 65536;
    /// Tells its packets from those of other feeds; 0 for the publisher's next number. A server
    /// that can restart while its packets are under way should choose one at random.
    std::uint32_t stream = 0;
    /// The number of its first packet. The numbers wrap.
    std::uint32_t first_sequence = 0;
};

/// What a Feed has done and holds.
struct FeedStats {
    std::size_t entities = 0;   ///< Those that the client is to have.
    std::size_t waiting = 0;    ///< Entities whose change or departure has yet to be written.
    std::uint64_t packets = 0;  ///< Written so far.
    std::uint64_t bytes = 0;    ///< The size of those.
    std::uint64_t lost = 0;     ///< Packets that were not acknowledged in time.
    double round_trip = 0;      ///< The usual wait for an acknowledgement, in ticks.
    std::size_t memory = 0;     ///< The bytes that it holds.
};

/// The server's end of the link to one client. From Publisher::add_feed().
///
/// Different feeds may call write() and read_ack() on different threads at once, while nothing
/// changes the world or calls tick(). So may they set an interest that is a region or a list.
/// A feed is safe to destroy after its publisher or its world; any other call is then an error.
class Feed {
public:
    /// How many interests a feed can have at once.
    static constexpr std::size_t max_interests = 7;

    /// No publisher's feed. Any call on it is an error, as on one that was moved from.
    Feed() noexcept;
    /// Takes over the other's link.
    Feed(Feed&& other) noexcept;
    /// Ends its own link, and takes over the other's.
    Feed& operator=(Feed&& other) noexcept;
    ~Feed();

    /// \name Interests
    /// A feed is sent the entities in any of its interests, with their ancestors. Each call
    /// replaces the interest with that `number`. A feed that has none is sent everything.
    /// @{

    /// The matches of a query, now and as they change. The query can have no change filter. It is
    /// watched from here on, so call this once and not in each frame.
    template <class... Terms>
    void set_interest(const Query<Terms...>& query, std::size_t number = 0) {
        watch(detail::WatchedQuery{query}, checked(number));
    }
    /// The entities within `radius` of a point. To move the region, call it again.
    template <auto... Axes>
    void set_interest(const SpatialIndex<Axes...>& space,
                      const typename SpatialIndex<Axes...>::Point& centre, double radius,
                      std::size_t number = 0) {
        set_region(detail::Region::ball(space, centre, radius), number);
    }
    /// The entities in a box.
    template <auto... Axes>
    void set_interest(const SpatialIndex<Axes...>& space,
                      const typename SpatialIndex<Axes...>::Point& low,
                      const typename SpatialIndex<Axes...>::Point& high, std::size_t number = 0) {
        set_region(detail::Region::box(space, low, high), number);
    }
    /// These entities; none if the list is empty. It is copied.
    void set_interest(std::span<const Entity> entities, std::size_t number = 0);
    /// Drops all interests, so that everything is sent again. What is owned stays so.
    void clear_interests();

    /// The entities whose PublisherOptions::owner_only components this feed is sent. They are sent
    /// whatever its interests are. At first there are none.
    template <class... Terms> void set_owned(const Query<Terms...>& query) {
        watch(detail::WatchedQuery{query}, max_interests);
    }
    /// The same, for a list.
    void set_owned(std::span<const Entity> entities);

    /// @}

    /// Decides who goes first when FeedOptions::bytes_per_tick is too little for all: an entity
    /// with 2 is sent about twice as often as one with 1, the default. Waiting moves each to the
    /// front, so none starves. write() calls it when an entity starts to wait; it may read the
    /// world.
    void set_priority(std::function<float(Entity)> priority);
    /// Changes FeedOptions::bytes_per_tick.
    void set_bytes_per_tick(std::size_t bytes);

    /// Replaces the vector's contents with the next packet. False, with the vector empty, once
    /// nothing is due or this tick's bytes are spent.
    [[nodiscard]] bool write(std::vector<std::byte>& packet);
    /// Takes in what Replica::write_ack() made. A bad one is refused and changes nothing. It also
    /// fails, with the client's reason, if the client's types differ from the server's.
    Result read_ack(std::span<const std::byte> packet);

    /// Whether the client is to have the entity, as of the last write().
    [[nodiscard]] bool contains(Entity entity) const;
    /// Whether the client has acknowledged all that there was to send at the last write().
    [[nodiscard]] bool settled() const;
    /// Its counters.
    [[nodiscard]] FeedStats stats() const;

    /// For the C API.
    void set_region(const detail::Region& region, std::size_t number);

private:
    friend class Publisher;
    [[nodiscard]] detail::net::FeedState& state() const;
    [[nodiscard]] std::size_t checked(std::size_t number) const;
    void watch(detail::WatchedQuery query, std::size_t number);

    std::unique_ptr<detail::net::FeedState> state_;
};

/// Follows the changes to a server's world, and encodes each once for all of its feeds.
///
/// It publishes each entity that holds one of the listed components, or is at either end of a pair
/// of a listed relation, unless the entity is Local. Like a History, it relies on the world seeing
/// every write. It is safe to destroy after its world.
class Publisher {
public:
    /// An error inside a loop or a listener, and for an id or a field that cannot be sent.
    Publisher(World& world, const PublisherOptions& options);
    /// Takes over the other's feeds. Any call on the other is then an error.
    Publisher(Publisher&& other) noexcept = default;
    /// Ends its own feeds, and takes over the other's.
    Publisher& operator=(Publisher&& other) noexcept;
    ~Publisher();

    /// A feed for a new client, which needs a new or cleared Replica.
    [[nodiscard]] Feed add_feed(const FeedOptions& options = {});

    /// Takes the world's present state as the one to send, and gives each feed its bytes afresh.
    /// The ticks are numbered from 1. An error inside a loop or a listener.
    void tick();
    /// The same, with a number of the caller's, such as the frame's. Replicas report that number.
    void tick(std::uint64_t number);
    /// The number of the last tick; 0 before the first.
    [[nodiscard]] std::uint64_t last_tick() const;

    /// The number of entities published at the last tick.
    [[nodiscard]] std::size_t size() const;
    /// The memory that it holds, without that of its feeds.
    [[nodiscard]] std::size_t bytes() const;

private:
    [[nodiscard]] detail::net::PublisherState& state() const;

    std::shared_ptr<detail::net::PublisherState> state_;
};

/// The component of each entity that a Replica has made or matched.
struct Replicated {
    std::uint64_t server = 0;   ///< The Entity::bits() of the server's handle.
    std::uint32_t replica = 0;  ///< ReplicaOptions::number.
};
WEFT_FIELDS(weft::Replicated, server, replica);

/// Why an entity goes from a replica.
enum class Departure {
    left,  ///< It is no longer in the feed's interest.
    died,  ///< The server destroyed it.
};

/// How a Replica treats what arrives, and how much a server may make it hold.
struct ReplicaOptions {
    /// The components whose last two values are kept, for Replica::interpolate().
    std::vector<Entity> interpolated{};
    /// Components that name what the client spawns early. An arriving entity takes over one of the
    /// client's own that has an equal value of one of these, and keeps that one's handle.
    std::vector<Entity> match_by{};
    /// Each replica of one world needs a number of its own.
    std::uint32_t number = 0;
    /// The most entities.
    std::size_t max_entities = 2'000'000;
    /// The size of the largest entity, both as sent and as decoded.
    std::size_t max_entity_bytes = std::size_t{16} << 20U;
    /// The memory that it may hold besides the world's. One packet may overshoot it.
    std::size_t max_memory = std::size_t{1} << 30U;
};

/// The client's end of a link. It keeps a world equal to the server's, as far as its feed goes.
///
/// Entities get handles of the client's, and all else in that world is left alone. The world must
/// know each type that is sent. After a restore, a rewind or a load, the replica calls reconcile()
/// by itself. It is safe to destroy after its world, and its entities stay when it goes.
class Replica {
public:
    /// An error inside a loop or a listener.
    explicit Replica(World& world, const ReplicaOptions& options = {});
    /// Takes over the other's link. Any call on the other is then an error.
    Replica(Replica&& other) noexcept;
    /// Ends its own link, and takes over the other's.
    Replica& operator=(Replica&& other) noexcept;
    ~Replica();

    /// Applies a packet from Feed::write(). A repeated or outdated one succeeds and does nothing. A
    /// bad one is refused and changes nothing.
    ///
    /// If a listener throws, the packet is still applied, and the first exception then propagates.
    /// An error inside a loop or a listener.
    Result read(std::span<const std::byte> packet);
    /// Replaces the vector's contents with an acknowledgement of the latest packets, for
    /// Feed::read_ack(). Returns whether a packet has come since the last one.
    bool write_ack(std::vector<std::byte>& packet);

    /// The client's handle for an entity of the server; null if it is not here. Constant time.
    [[nodiscard]] Entity to_local(Entity server) const;
    /// The server's handle for an entity of the client; null if it is not this replica's.
    [[nodiscard]] Entity to_server(Entity local) const;
    /// The newest tick of any packet read; 0 before the first.
    [[nodiscard]] std::uint64_t last_tick() const;
    /// The tick of the newest state that has come for an entity; 0 if it is not this replica's.
    [[nodiscard]] std::uint64_t last_tick(Entity local) const;

    /// Calls `listener(local, why)` before an entity is destroyed, in place of any earlier
    /// listener. If it removes the entity's Replicated, the entity stays as one of the client's
    /// own.
    void on_departure(std::function<void(Entity, Departure)> listener);

    /// \name Prediction
    /// @{

    /// Makes read() keep back what arrives for an entity, until the next rewind or reconcile(). An
    /// error if it is not this replica's.
    void predict(Entity local, bool predicted = true);
    /// The oldest last_tick() of the predicted entities for which something is kept back.
    [[nodiscard]] std::optional<std::uint64_t> correction() const;
    /// Puts the newest state that has arrived into the world, over whatever the client has done to
    /// it. Linear in the replica's size. An error inside a loop or a listener.
    void reconcile();
    /// The newest T that has arrived for an entity, whatever the world holds.
    template <class T> [[nodiscard]] std::optional<T> latest(Entity local) const {
        std::optional<T> value{std::in_place};
        if (!latest_raw(local, id_of(detail::type_info<T>), &*value)) value.reset();
        return value;
    }
    /// The entity's T at a moment between the last two that arrived. Floats and doubles are
    /// blended, and other fields change at the later tick. An error unless T is in
    /// ReplicaOptions::interpolated.
    template <class T> [[nodiscard]] std::optional<T> interpolate(Entity local, double tick) const {
        std::optional<T> value{std::in_place};
        if (!interpolate_raw(local, id_of(detail::type_info<T>), tick, &*value)) value.reset();
        return value;
    }
    /// As latest(), onto the object at `out`. False if there is none.
    bool latest_raw(Entity local, Entity component, void* out) const;
    /// As interpolate(), onto the object at `out`. False if there is none.
    bool interpolate_raw(Entity local, Entity component, double tick, void* out) const;

    /// @}

    /// Destroys its entities, as having left, and makes it ready for another feed.
    void clear();
    /// The number of entities that it knows of, with those that wait for a parent.
    [[nodiscard]] std::size_t size() const;
    /// The memory that it holds besides the world's.
    [[nodiscard]] std::size_t bytes() const;

private:
    [[nodiscard]] detail::net::ReplicaState& state() const;
    [[nodiscard]] Entity id_of(const detail::TypeInfo& type) const;

    std::unique_ptr<detail::net::ReplicaState> state_;
};

}  // namespace weft
