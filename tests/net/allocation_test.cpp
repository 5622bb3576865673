// A program of its own, because it replaces operator new.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include <gtest/gtest.h>

#include "link.hpp"

namespace {

std::size_t requests = 0;
std::size_t fails_at = 0;

void* counted(std::size_t size) { return ++requests != fails_at ? std::malloc(size + 1) : nullptr; }

}  // namespace

void* operator new(std::size_t size) {
    if (void* memory = counted(size)) return memory;
    throw std::bad_alloc{};
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return counted(size);
}
WEFT_NOINLINE void operator delete(void* memory) noexcept { std::free(memory); }
WEFT_NOINLINE void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}

// A block's own address lies just before the aligned one.
void* operator new(std::size_t size, std::align_val_t wanted,
                   const std::nothrow_t& /*tag*/) noexcept {
    const auto alignment = std::max(static_cast<std::size_t>(wanted), sizeof(void*));
    auto* block = static_cast<char*>(counted(size + alignment));
    if (block == nullptr) return nullptr;
    char* memory = block + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    std::memcpy(memory - sizeof block, &block, sizeof block);
    return memory;
}
void* operator new(std::size_t size, std::align_val_t wanted) {
    if (void* memory = operator new(size, wanted, std::nothrow)) return memory;
    throw std::bad_alloc{};
}
WEFT_NOINLINE void operator delete(void* memory, std::align_val_t /*wanted*/) noexcept {
    void* block = nullptr;
    if (memory != nullptr)
        std::memcpy(&block, static_cast<char*>(memory) - sizeof block, sizeof block);
    std::free(block);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t wanted) noexcept {
    operator delete(memory, wanted);
}

namespace net_test {
namespace {

using weft::Entity;

struct Table {
    std::array<int, 200> cells{};
};
WEFT_FIELDS(Table, cells);

/// A world in which all kinds of thing change, over a slow link that loses every fifth packet.
class Busy : public Link {
public:
    explicit Busy(std::size_t count) : units_(count) {
        client.component<Table>();
        weft::PublisherOptions options = all_types(server);
        options.components.push_back(server.component<Table>().id());
        publisher = weft::Publisher{server, options};
        feed = publisher.add_feed({.packet_bytes = 400, .bytes_per_tick = 1600});
        feed.set_priority([](Entity entity) { return static_cast<float>(entity.index() % 3 + 1); });
        feed.set_owned(server.query<>().with<Burning>());
        replica = weft::Replica{client, {.interpolated = ids<Position>(client)}};
        replica.on_departure([](Entity /*local*/, weft::Departure /*why*/) {});
        for (std::size_t i = 0; i < count; ++i)
            units_[i] = server.spawn(Position{static_cast<float>(i), 0}, Gold{}, Aim{});
    }

    void change() {
        ++frame_;
        const Entity unit = units_[frame_ % units_.size()];
        server.query<Position>().each([&](Position& at) { at.y = static_cast<float>(frame_ % 2); });
        server.destroy(shot_);
        shot_ = server.spawn(Health{}, Burning{});
        server.add<weft::ChildOf>(shot_, unit);
        server.set(unit, Aim{shot_});
        server.set(unit, shot_, Likes{});
        server.ensure<Table>(units_[0]).cells[0] = static_cast<int>(frame_);
        server.set_resource(Score{static_cast<int>(frame_), unit});
    }
    void exchange() {
        feed.set_interest(space_, {frame_ % 10, 0}, 150);
        publisher.tick();
        while (feed.write(packet_)) {
            if (++sent_ % 5 != 0) static_cast<void>(replica.read(packet_));
        }
        replica.write_ack(packet_);
        static_cast<void>(feed.read_ack(packet_));
    }

    void expect_equal() {
        ASSERT_TRUE(settle());
        client.validate();
        ASSERT_EQ(client.size(), server.size());
        ASSERT_EQ(client.resource<Score>().leader, local(server.resource<Score>().leader));
        ASSERT_EQ(client.get<Table>(local(units_[0])).cells, server.get<Table>(units_[0]).cells);
        ASSERT_EQ(client.parent(local(shot_)), local(server.parent(shot_)));
        for (const Entity unit : units_) {
            ASSERT_EQ(client.get<Position>(local(unit)), server.get<Position>(unit));
            ASSERT_EQ(client.get<Aim>(local(unit)).at, local(server.get<Aim>(unit).at));
            ASSERT_EQ(client.target<Likes>(local(unit)), local(server.target<Likes>(unit)));
        }
    }

private:
    Space space_{server, 16};
    std::vector<Entity> units_;
    Entity shot_;
    std::size_t frame_ = 0;
    std::size_t sent_ = 0;
    Packet packet_;
};

TEST(Allocation, AWarmLinkAllocatesNothing) {
    Busy link{200};
    const auto run = [&](int frames) {
        const std::size_t before = requests;
        for (int frame = 0; frame < frames; ++frame) {
            link.change();
            link.exchange();
        }
        return requests - before;
    };
    run(600);
    EXPECT_EQ(run(200), 0U);
    EXPECT_GT(link.feed.stats().lost, 100U);
}

TEST(Allocation, ALinkRecoversFromEachFailure) {
    for (std::size_t failing = 1, made = 1; failing <= made && !HasFailure(); ++failing) {
        SCOPED_TRACE(failing);
        Busy link{6};
        made = 0;
        for (int frame = 0; frame < 5; ++frame) {
            link.change();
            const std::size_t before = requests;
            fails_at = failing > made ? before + failing - made : 0;
            try {
                link.exchange();
            } catch (const std::bad_alloc&) {
                EXPECT_GE(requests, fails_at);
            } catch (const weft::Error& error) {
                EXPECT_EQ(error.code(), weft::ErrorCode::out_of_memory);
            }
            fails_at = 0;
            made += requests - before;
        }
        // What a replica could not apply waits for its next packet.
        link.change();
        link.expect_equal();
    }
}

}  // namespace
}  // namespace net_test
