// Not a test: it prints the figures that docs/replication.md quotes.
//
//   net_scale CLIENTS THREADS [TICKS]
//
// 100,000 entities move in each tick, and each client sees about 1,000 around one of them.

#include <algorithm>
#include <atomic>
#include <barrier>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <random>
#include <thread>

#include "link.hpp"

namespace {

using namespace net_test;
using Clock = std::chrono::steady_clock;

struct Drift {
    float x, y;
};

constexpr std::size_t population = 100'000;
constexpr float side = 1000;
constexpr double sight = 57.7;

struct Client {
    weft::Entity hero;
    weft::Feed feed;
    weft::World world = client_world();
    weft::Replica replica{world};
    /// The first `count` are this tick's.
    std::vector<Packet> packets;
    std::size_t count = 0;
    Packet ack;
};

double milliseconds(Clock::time_point from, Clock::time_point to) {
    return std::chrono::duration<double, std::milli>(to - from).count();
}

double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

void serve(Client& client, const weft::World& server, const Space& space) {
    if (!client.ack.empty() && !client.feed.read_ack(client.ack)) std::abort();
    const Position at = server.get<Position>(client.hero);
    client.feed.set_interest(space, {at.x, at.y}, sight);
    for (client.count = 0;; ++client.count) {
        if (client.count == client.packets.size()) client.packets.emplace_back();
        if (!client.feed.write(client.packets[client.count])) return;
    }
}

}  // namespace

int main(int count, char** arguments) {
    if (count < 3) return std::puts("Usage: net_scale CLIENTS THREADS [TICKS]"), 2;
    const auto number = [&](int n) { return static_cast<std::size_t>(std::stoul(arguments[n])); };
    constexpr std::size_t warm_up = 5;
    const std::size_t ticks = warm_up + (count > 3 ? number(3) : 60);

    weft::World server;
    std::minstd_rand random;
    const auto between = [&](float low, float high) {
        return std::uniform_real_distribution{low, high}(random);
    };
    std::vector<weft::Entity> entities(population);
    for (weft::Entity& entity : entities) {
        entity = server.spawn(Position{between(0, side), between(0, side)}, Health{100},
                              Drift{between(-0.2F, 0.2F), between(-0.2F, 0.2F)});
    }
    const Space space{server, sight / 2};
    const std::vector<weft::Entity> sent = ids<Position, Health>(server);
    weft::Publisher publisher{server,
                              {.components = sent, .quantised = {{sent[0], "", -50, 1050, 16}}}};
    std::deque<Client> clients(number(1));
    for (std::size_t i = 0; i < clients.size(); ++i) {
        clients[i].hero = entities[i];
        clients[i].feed = publisher.add_feed();
    }

    std::atomic<std::size_t> next = 0;
    std::barrier together{static_cast<std::ptrdiff_t>(number(2))};
    const auto serve_all = [&] {
        together.arrive_and_wait();
        for (std::size_t i = next++; i < clients.size(); i = next++)
            serve(clients[i], server, space);
        together.arrive_and_wait();
    };
    std::vector<std::thread> helpers;
    for (std::size_t i = 1; i < number(2); ++i) {
        helpers.emplace_back([&] {
            for (std::size_t tick = 0; tick < ticks; ++tick) serve_all();
        });
    }

    std::vector<double> shared;
    std::vector<double> whole;
    std::vector<double> reading;
    double bytes = 0;
    for (std::size_t tick = 0; tick < ticks; ++tick) {
        server.query<Position, const Drift>().each([](Position& at, const Drift& drift) {
            at.x += drift.x;
            at.y += drift.y;
        });
        next = 0;
        const auto start = Clock::now();
        publisher.tick();
        const auto published = Clock::now();
        serve_all();
        const auto served = Clock::now();
        for (Client& client : clients) {
            for (const Packet& packet : std::span{client.packets}.first(client.count)) {
                if (!client.replica.read(packet)) return 1;
                if (tick >= warm_up) bytes += static_cast<double>(packet.size());
            }
            client.replica.write_ack(client.ack);
        }
        if (tick < warm_up) continue;
        shared.push_back(milliseconds(start, published));
        whole.push_back(milliseconds(start, served));
        reading.push_back(milliseconds(served, Clock::now()));
    }
    for (std::thread& helper : helpers) helper.join();

    const auto each = static_cast<double>(clients.size());
    double seen = 0;
    double memory = 0;
    for (const Client& client : clients) {
        seen += static_cast<double>(client.replica.size());
        memory += static_cast<double>(client.feed.stats().memory);
    }
    std::printf("%zu clients that see %.0f entities each\n", clients.size(), seen / each);
    std::printf("server: %.2f ms a tick, of which tick() %.2f\n", median(whole), median(shared));
    std::printf("memory: publisher %.1f MB, each feed %.0f kB\n",
                static_cast<double>(publisher.bytes()) / 1e6, memory / each / 1e3);
    std::printf("each client: %.0f bytes a tick, read in %.3f ms\n",
                bytes / each / static_cast<double>(whole.size()), median(reading) / each);
}
