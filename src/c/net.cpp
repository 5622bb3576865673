#ifdef WEFT_C_HAS_NET

#include <cmath>

#include <weft/net.hpp>

#include "c/index.hpp"
#include "c/query.hpp"

struct weft_publisher {
    weft::detail::WeakView world;
    weft::Publisher publisher;
};
struct weft_feed {
    weft::detail::WeakView world;
    weft::Feed feed;
    /// Keeps its memory between lists of entities.
    std::vector<weft::Entity> listed;
};
struct weft_replica {
    weft::detail::WeakView world;
    weft::Replica replica;
};

using namespace weft;
using namespace weft::c;

namespace {

static_assert(WEFT_INTEREST_OWNED == Feed::max_interests);

/// The handle, once it is known to have a world.
template <class Handle> Handle& living(Handle* handle, const char* name) {
    view_of(required(handle, name)->world);
    return *handle;
}
/// The same, for a call that may change that world.
template <class Handle> Handle& alone(Handle* handle, const char* name) {
    CallbackScope::require_alone(view_of(required(handle, name)->world));
    return *handle;
}

void copy_handles(std::vector<Entity>& to, const weft_entity* first, std::size_t count,
                  const char* name) {
    to.clear();
    for (const weft_entity entity : array(first, count, name)) to.push_back(from_c(entity));
}

void unless_zero(std::size_t& option, std::size_t given) { option = given != 0 ? given : option; }

std::span<const std::byte> packet_in(const void* data, std::size_t size) {
    return array(static_cast<const std::byte*>(data), size, "packet");
}

/// As guarded(), but WEFT_DONE if the body returns false.
template <class Body> weft_status done_unless(const char* function, Body body) {
    bool more = true;
    const weft_status status = guarded(function, [&] { more = body(); });
    return more ? status : WEFT_DONE;
}

/// Calls `write(bytes)`, and ends the buffer with its zero.
template <class Write> bool write_packet(weft_buffer* packet, Write write) {
    std::vector<std::byte>& bytes = required(packet, "packet")->bytes;
    detail::Finally undo{[&] { bytes.clear(); }};
    const bool written = write(bytes);
    if (!bytes.empty()) bytes.push_back(std::byte{0});
    undo.dismiss();
    return written;
}

void set_region(Feed& feed, std::size_t number, const weft_interest& given) {
    if ((given.radius == nullptr) == (given.high == nullptr))
        refuse_argument("Both or neither of `radius` and `high` are set. Give one.");
    feed.set_region(index_of(given.index)
                        .region(required(given.point, "point"), given.high,
                                given.radius != nullptr ? *given.radius : 0),
                    number);
}

}  // namespace

weft_status weft_publisher_create(weft_world* world, const weft_publisher_desc* desc,
                                  weft_publisher** publisher) {
    return guarded(__func__, [&] {
        weft_publisher*& out = result(publisher, "publisher");
        World& source = world_of(world);
        const weft_publisher_desc given = read_struct(desc, "desc");
        PublisherOptions options;
        copy_handles(options.components, given.components, given.component_count, "components");
        copy_handles(options.owner_only, given.owner_only, given.owner_only_count, "owner_only");
        copy_handles(options.resources, given.resources, given.resource_count, "resources");
        for (const weft_quantised& one :
             array(given.quantised, given.quantised_count, "quantised")) {
            const std::size_t bits = one.bits != 0 ? std::min<std::size_t>(one.bits, 64) : 16;
            options.quantised.push_back({from_c(one.component),
                                         one.field != nullptr ? one.field : "", one.low, one.high,
                                         static_cast<unsigned>(bits)});
        }
        out = new weft_publisher{detail::WeakView{source}, Publisher{source, options}};
    });
}

void weft_publisher_destroy(weft_publisher* publisher) { delete publisher; }

weft_status weft_publisher_tick(weft_publisher* publisher, uint64_t number) {
    return guarded(__func__, [&] {
        Publisher& own = alone(publisher, "publisher").publisher;
        number != 0 ? own.tick(number) : own.tick();
    });
}

weft_status weft_feed_create(weft_publisher* publisher, const weft_feed_desc* desc,
                             weft_feed** feed) {
    return guarded(__func__, [&] {
        weft_feed*& out = result(feed, "feed");
        weft_publisher& source = alone(publisher, "publisher");
        const weft_feed_desc given = desc != nullptr ? read_struct(desc, "desc") : weft_feed_desc{};
        FeedOptions options{.stream = given.stream, .first_sequence = given.first_sequence};
        unless_zero(options.packet_bytes, given.packet_bytes);
        unless_zero(options.bytes_per_tick, given.bytes_per_tick);
        out = new weft_feed{
            detail::WeakView{source.world.view()}, source.publisher.add_feed(options), {}};
    });
}

void weft_feed_destroy(weft_feed* feed) { delete feed; }

weft_status weft_feed_set_interest(weft_feed* feed, size_t number, const weft_interest* interest) {
    return guarded(__func__, [&] {
        Feed& own = living(feed, "feed").feed;
        const weft_interest given = read_struct(interest, "interest");
        const bool owned = number == WEFT_INTEREST_OWNED;
        if ((given.query != nullptr) + (given.index != nullptr) + (given.entity_count != 0) > 1)
            refuse_argument("More than one of `query`, `index` and `entities` is set. Give one.");
        if (given.index != nullptr) return set_region(own, number, given);
        if (given.query != nullptr) {
            alone(feed, "feed");
            const SharedQuery query = query_of(given.query);
            return owned ? own.set_owned(*query) : own.set_interest(*query, number);
        }
        copy_handles(feed->listed, given.entities, given.entity_count, "entities");
        owned ? own.set_owned(feed->listed) : own.set_interest(feed->listed, number);
    });
}

weft_status weft_feed_clear_interests(weft_feed* feed) {
    return guarded(__func__, [&] { alone(feed, "feed").feed.clear_interests(); });
}

weft_status weft_feed_set_priority(weft_feed* feed, weft_priority_fn priority, void* context,
                                   weft_release_fn release) {
    Context owned{context, release};
    return guarded(__func__, [&] {
        Feed& own = living(feed, "feed").feed;
        if (priority == nullptr) return own.set_priority({});
        own.set_priority([priority, world = feed->world.view(),
                          kept = std::make_shared<Context>(std::move(owned))](Entity entity) {
            const CallbackScope scope{world, true};
            return priority(kept->get(), to_c(entity));
        });
    });
}

weft_status weft_feed_set_bytes_per_tick(weft_feed* feed, size_t bytes) {
    return guarded(__func__, [&] { living(feed, "feed").feed.set_bytes_per_tick(bytes); });
}

weft_status weft_feed_write(weft_feed* feed, weft_buffer* packet) {
    return done_unless(__func__, [&] {
        Feed& own = living(feed, "feed").feed;
        return write_packet(packet, [&](auto& bytes) { return own.write(bytes); });
    });
}

weft_status weft_feed_read_ack(weft_feed* feed, const void* packet, size_t size) {
    return guarded(__func__, [&] {
        require_success(living(feed, "feed").feed.read_ack(packet_in(packet, size)));
    });
}

weft_status weft_feed_get_stats(const weft_feed* feed, weft_feed_stats* stats) {
    return guarded(__func__, [&] {
        const Feed& own = living(feed, "feed").feed;
        const FeedStats now = own.stats();
        write_struct(
            stats,
            {0, now.entities, now.waiting, now.memory, now.packets, now.bytes, now.lost,
             static_cast<std::uint32_t>(std::lround(now.round_trip)), own.settled() ? 1U : 0U},
            "stats");
    });
}

weft_status weft_replica_create(weft_world* world, const weft_replica_desc* desc,
                                weft_replica** replica) {
    return guarded(__func__, [&] {
        weft_replica*& out = result(replica, "replica");
        World& target = world_of(world);
        const weft_replica_desc given =
            desc != nullptr ? read_struct(desc, "desc") : weft_replica_desc{};
        ReplicaOptions options{.number = static_cast<std::uint32_t>(given.number)};
        if (options.number != given.number)
            refuse_argument("`number` is too large. Choose a small one.");
        copy_handles(options.interpolated, given.interpolated, given.interpolated_count,
                     "interpolated");
        copy_handles(options.match_by, given.match_by, given.match_by_count, "match_by");
        unless_zero(options.max_entities, given.max_entities);
        unless_zero(options.max_entity_bytes, given.max_entity_bytes);
        unless_zero(options.max_memory, given.max_memory);
        out = new weft_replica{detail::WeakView{target}, Replica{target, options}};
    });
}

void weft_replica_destroy(weft_replica* replica) { delete replica; }

weft_status weft_replica_read(weft_replica* replica, const void* packet, size_t size) {
    return guarded(__func__, [&] {
        require_success(alone(replica, "replica").replica.read(packet_in(packet, size)));
    });
}

weft_status weft_replica_write_ack(weft_replica* replica, weft_buffer* packet) {
    return done_unless(__func__, [&] {
        Replica& own = living(replica, "replica").replica;
        return write_packet(packet, [&](auto& bytes) { return own.write_ack(bytes); });
    });
}

weft_entity weft_replica_to_local(const weft_replica* replica, weft_entity server) {
    return answer(__func__, [&] {
        return to_c(living(replica, "replica").replica.to_local(from_c(server)));
    });
}

weft_entity weft_replica_to_server(const weft_replica* replica, weft_entity local) {
    return answer(__func__, [&] {
        return to_c(living(replica, "replica").replica.to_server(from_c(local)));
    });
}

uint64_t weft_replica_last_tick(const weft_replica* replica, weft_entity local) {
    return answer(__func__, [&] {
        const Replica& own = living(replica, "replica").replica;
        return local != 0 ? own.last_tick(from_c(local)) : own.last_tick();
    });
}

weft_status weft_replica_on_departure(weft_replica* replica, weft_departure_fn listener,
                                      void* context, weft_release_fn release) {
    Context owned{context, release};
    return guarded(__func__, [&] {
        Replica& own = living(replica, "replica").replica;
        if (listener == nullptr) return own.on_departure({});
        own.on_departure(
            [listener, world = replica->world.view(),
             kept = std::make_shared<Context>(std::move(owned))](Entity local, Departure why) {
                call_back(world, listener, kept->get(), to_c(local), why == Departure::died);
            });
    });
}

weft_status weft_replica_predict(weft_replica* replica, weft_entity local, bool predicted) {
    return guarded(__func__,
                   [&] { living(replica, "replica").replica.predict(from_c(local), predicted); });
}

weft_status weft_replica_correction(const weft_replica* replica, uint64_t* tick) {
    return done_unless(__func__, [&] {
        uint64_t& out = result(tick, "tick");
        const std::optional<std::uint64_t> oldest = living(replica, "replica").replica.correction();
        out = oldest.value_or(0);
        return oldest.has_value();
    });
}

weft_status weft_replica_reconcile(weft_replica* replica) {
    return guarded(__func__, [&] { alone(replica, "replica").replica.reconcile(); });
}

weft_status weft_replica_value(const weft_replica* replica, weft_entity local,
                               weft_entity component, const double* tick, void* out) {
    return guarded(__func__, [&] {
        const Replica& own = living(replica, "replica").replica;
        required(out, "out");
        if (tick != nullptr ? own.interpolate_raw(from_c(local), from_c(component), *tick, out)
                            : own.latest_raw(from_c(local), from_c(component), out))
            return;
        refuse(WEFT_ERROR_ABSENT, "No such value has arrived for entity " +
                                      to_string(from_c(local)) + ". Test for it with weft_has().");
    });
}

weft_status weft_replica_clear(weft_replica* replica) {
    return guarded(__func__, [&] { alone(replica, "replica").replica.clear(); });
}

#endif
