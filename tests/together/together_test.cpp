// Plays the random game through rewinds, loads, replication and failed allocations.

#include <new>

#include <gtest/gtest.h>
#include <weft/net.hpp>

#include "support/allocator.hpp"
#include "together/game.hpp"

#ifndef WEFT_TOGETHER_SEEDS
#define WEFT_TOGETHER_SEEDS 2
#endif

namespace together {
namespace {

class Together : public testing::TestWithParam<unsigned> {
protected:
    Together() { game.start(); }

    static unsigned seed(std::uint64_t frame) {
        return GetParam() * 1000 + static_cast<unsigned>(frame);
    }
    void advance(std::uint64_t frame) {
        game.decorate(dice.below(1000000));
        game.play(seed(frame));
        game.inspect();
    }

    weft::test::TestAllocator allocator;
    Game game{false, &allocator};
    Dice dice{GetParam()};
};

#define ASSERT_SAME(first, second) \
    ASSERT_EQ(checksum(first), checksum(second)) << diff(first, second).message

TEST_P(Together, AReplayRepeatsTheGameWhateverIsLocal) {
    Game plain;
    plain.start();
    weft::History history{game.world, 6, {.verify = true}};
    history.capture();
    for (unsigned frame = 1; frame <= 40; ++frame) {
        SCOPED_TRACE(frame);
        if (dice.below(4) == 0) {
            if (dice.below(2) == 0) advance(500 + frame);  // A wrong guess.
            history.rewind(dice.below(history.size()));
            game.inspect();
        }
        while (history.frame() < frame) {
            advance(history.frame() + 1);
            history.capture();
        }
        plain.play(seed(frame));
        ASSERT_SAME(game.world, plain.world);
    }
}

TEST_P(Together, ASaveGoesOnInAWorldThatHasOtherThings) {
    for (unsigned frame = 0; frame < 40;) {
        SCOPED_TRACE(frame);
        const bool json = dice.below(2) == 0;
        SCOPED_TRACE(json ? "JSON" : "binary");
        Bytes bytes;
        const weft::Result saved = json ? save_json(game.world, bytes) : save(game.world, bytes);
        ASSERT_TRUE(saved) << saved.message();
        Game fresh{dice.below(2) == 0};
        if (dice.below(2) == 0) fresh.start();
        for (unsigned i = 0; i < 4; ++i) fresh.decorate(dice.below(1000000));
        fresh.inspect();
        const weft::Result loaded = json ? load_json(fresh.world, bytes) : load(fresh.world, bytes);
        ASSERT_TRUE(loaded) << loaded.message();
        fresh.inspect();
        ASSERT_SAME(game.world, fresh.world);
        for (const unsigned end = frame + 5; frame < end; ++frame) {
            advance(frame);
            fresh.decorate(frame);
            fresh.play(seed(frame));
            fresh.inspect();
            // A scene does not keep the order of iteration, which the handles of a merge follow.
            if (json) continue;
            ASSERT_SAME(game.world, fresh.world) << " in frame " << frame;
        }
    }
}

TEST_P(Together, DeltasAndSnapshotsCarryTheGameToOtherWorlds) {
    Game follower{true};
    weft::Snapshot sent;
    for (unsigned frame = 0; frame < 24; ++frame) {
        SCOPED_TRACE(frame);
        advance(frame);
        Bytes delta;
        ASSERT_TRUE(make_delta(game.world, sent, delta));
        capture(game.world, sent);
        follower.decorate(frame);
        const weft::Result applied = apply_delta(follower.world, delta);
        ASSERT_TRUE(applied) << applied.message();
        follower.inspect();
        ASSERT_SAME(game.world, follower.world);
        if (frame % 6 != 5) continue;
        Game fresh{true};
        fresh.start();
        for (unsigned i = 0; i < 4; ++i) fresh.decorate(dice.below(1000000));
        restore(fresh.world, sent);
        fresh.inspect();
        ASSERT_SAME(game.world, fresh.world);
        advance(500 + frame);
        fresh.play(seed(500 + frame));
        ASSERT_SAME(game.world, fresh.world);
    }
}

void expect_mirrored(weft::World& server, weft::World& client, const weft::Replica& replica) {
    const auto mapped = [&](Entity entity) { return replica.to_local(entity); };
    for (const Entity entity : everything(server)) {
        const Entity copy = mapped(entity);
        EXPECT_FALSE(entity.is_local() && copy);
        if (entity.is_local() || !(copy || server.has<Stats>(entity))) continue;
        SCOPED_TRACE(server.describe(entity));
        ASSERT_TRUE(client.alive(copy));
        SCOPED_TRACE(client.describe(copy));
        EXPECT_EQ(client.parent(copy), mapped(server.parent(entity)));
        EXPECT_EQ(client.target<weft::InstanceOf>(copy),
                  mapped(server.target<weft::InstanceOf>(entity)));
        ASSERT_EQ(client.has<Stats>(copy), server.has<Stats>(entity));
        ASSERT_EQ(client.has<Orders>(copy), server.has<Orders>(entity));
        EXPECT_EQ(client.has<Mesh>(copy), server.has<Mesh>(entity));
        EXPECT_TRUE(!server.has<Stats>(entity) ||
                    client.get<Stats>(copy) == server.get<Stats>(entity));
        const Mesh* ours = weft::find_inherited<Mesh>(server, entity);
        const Mesh* theirs = weft::find_inherited<Mesh>(client, copy);
        EXPECT_EQ(theirs != nullptr ? theirs->file : "none", ours != nullptr ? ours->file : "none");
        if (!server.has<Orders>(entity)) continue;
        for (const auto& [mode, post] : server.get<Orders>(entity).posts)
            EXPECT_EQ(client.get<Orders>(copy).posts.at(mode), mapped(post));
    }
    for (const Entity copy : everything(client))
        EXPECT_TRUE(copy.is_local() || server.alive(replica.to_server(copy)));
}

TEST_P(Together, AReplicaConverges) {
    weft::World& server = game.world;
    weft::Publisher publisher{
        server,
        {.components = {server.component<Stats>().id(), server.component<Orders>().id(),
                        server.component<Mesh>().id(), server.component<Owes>().id(),
                        server.component<weft::ChildOf>().id(),
                        server.component<weft::InstanceOf>().id()}}};
    weft::Feed feed = publisher.add_feed();
    weft::World client;
    declare_types(client, true);
    client.component<weft::InstanceOf>();
    client.spawn(weft::Local{}, Widget{});
    weft::Replica replica{client};
    const auto exchange = [&] {
        publisher.tick();
        Bytes packet;
        while (feed.write(packet)) {
            if (dice.below(4) == 0) continue;
            const weft::Result read = replica.read(packet);
            ASSERT_TRUE(read) << read.message();
        }
        ASSERT_TRUE(!replica.write_ack(packet) || feed.read_ack(packet));
        client.validate();
    };

    weft::History past{server, 4};
    weft::History predicted{client, 4};
    Bytes saved;
    for (unsigned frame = 1; frame <= 40 && !HasFailure(); ++frame) {
        SCOPED_TRACE(frame);
        advance(frame);
        past.capture();
        predicted.capture();
        switch (dice.below(12)) {
            case 0: past.rewind(dice.below(past.size())); break;
            case 1: predicted.rewind(dice.below(predicted.size())); break;
            case 2: ASSERT_TRUE(save(server, saved)); break;
            case 3: ASSERT_TRUE(saved.empty() || load(server, saved)); break;
            default: break;
        }
        exchange();
        if (frame % 4 != 0) continue;
        for (int i = 0; i < 200 && !feed.settled(); ++i) exchange();
        ASSERT_TRUE(feed.settled());
        expect_mirrored(server, client, replica);
    }
}

TEST_P(Together, ARewindUndoesAMoveThatRanOutOfMemory) {
    weft::History history{game.world, 2};
    for (unsigned frame = 0; frame < 40; ++frame) {
        SCOPED_TRACE(frame);
        advance(frame);
        history.capture();
        const std::uint64_t before = checksum(game.world);
        const bool rewinds = dice.below(4) == 0;
        if (rewinds) advance(500 + frame);
        allocator.fail_after(dice.below(std::size_t{2} << dice.below(7)));
        try {
            rewinds ? history.rewind() : game.act(seed(frame) * 7);
        } catch (const std::bad_alloc&) {
        } catch (const weft::Error& error) {
            EXPECT_EQ(error.code(), weft::ErrorCode::out_of_memory) << error.what();
        }
        allocator.recover();
        game.inspect();
        history.rewind();
        ASSERT_EQ(checksum(game.world), before);
    }
}

INSTANTIATE_TEST_SUITE_P(, Together, testing::Range(0U, unsigned{WEFT_TOGETHER_SEEDS}));

}  // namespace
}  // namespace together
