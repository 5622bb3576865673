#include <cstdlib>

#include <weft/net.hpp>

#include "common.hpp"

namespace bench {

struct Whereabouts {
    float x, y;
};
WEFT_FIELDS(Whereabouts, x, y);

namespace {

/// A server and one client that has all of its world, over a link that loses nothing.
class Linked {
public:
    Linked(const Run& run, std::size_t population) : server_(run), entities_(population) {
        for (weft::Entity& e : entities_) e = server_.spawn(Whereabouts{});
        client_.component<Whereabouts>();
        feed_.set_bytes_per_tick(std::size_t{1} << 30U);
        do {
            tick();
        } while (!feed_.settled());
    }

    /// Picks the entities that change() moves. They differ each time, so few are in a cache.
    void pick() {
        picked_.clear();
        for (const std::uint32_t i : random_.distinct(small_count, entities_.size()))
            picked_.push_back(entities_[i]);
        ++round_;
    }
    void change() {
        const auto x = static_cast<float>(round_ % 1000 + 1);
        for (const weft::Entity e : picked_) server_.set(e, Whereabouts{x, -x});
    }
    void tick() {
        publisher_.tick();
        while (feed_.write(packet_)) {
            if (!replica_.read(packet_)) std::abort();
        }
        if (replica_.write_ack(packet_) && !feed_.read_ack(packet_)) std::abort();
    }

    [[nodiscard]] std::uint64_t bytes() const { return feed_.stats().bytes; }
    [[nodiscard]] std::int64_t arrived() const {
        std::int64_t sum = 0;
        client_.query<const Whereabouts>().each(
            [&](const Whereabouts& at) { sum += at.x > 0.5F ? 1 : 0; });
        return sum + static_cast<std::int64_t>(client_.size());
    }

private:
    World server_;
    weft::World client_;
    Entities entities_;
    Entities picked_;
    Random random_;
    int round_ = 0;
    weft::Entity id_ = server_.component<Whereabouts>().id();
    weft::Publisher publisher_{server_,
                               {.components = {id_}, .quantised = {{id_, "", -1024, 1024, 16}}}};
    weft::Feed feed_ = publisher_.add_feed();
    weft::Replica replica_{client_};
    std::vector<std::byte> packet_;
};

constexpr std::size_t idle_count = 100'000;

void feed_idle(Run& run) {
    Linked link{run, idle_count};
    run.time({.step = [&] { link.tick(); }, .check = [&] { return link.arrived(); }});
}

void pass_100k(Run& run) { time_one_pass(run, idle_count); }

template <std::size_t Population> void feed_sparse(Run& run) {
    Linked link{run, Population};
    const auto prepare = [&] {
        link.pick();
        link.change();
    };
    run.time({.prepare = prepare,
              .step = [&] { link.tick(); },
              .check = [&] { return link.arrived(); }});
}

void feed_bytes(Run& run) {
    Linked link{run, million};
    const std::uint64_t before = link.bytes();
    link.pick();
    link.change();
    link.tick();
    run.report_bytes(static_cast<double>(link.bytes() - before) / small_count);
}

const Rows feed_rows{{
    {"feed_idle", "weft", feed_idle},
    {"feed_idle", "weft_plain", pass_100k},
    {"feed_sparse", "weft", feed_sparse<million>},
    {"feed_sparse", "weft_plain", feed_sparse<10'000>},
    {"feed_bytes", "weft", feed_bytes},
}};

}  // namespace
}  // namespace bench
