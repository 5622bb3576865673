// Keys are changed after they are copied, which takes memory of its own.

#include <map>
#include <new>

#include <gtest/gtest.h>
#include <weft/world.hpp>

namespace failures_test {

using weft::Entity;

int copies_left = 0;

/// Every copy takes from an allowance, and fails as an allocation does once that is spent.
struct Costly {
    Costly() = default;
    Costly(const Costly& /*other*/) { spend(); }
    Costly(Costly&&) noexcept = default;
    Costly& operator=(const Costly& /*other*/) {
        spend();
        return *this;
    }
    Costly& operator=(Costly&&) noexcept = default;
    ~Costly() = default;

    static void spend() {
        if (copies_left-- == 0) throw std::bad_alloc{};
    }
};

struct Socket {
    Entity part{};
    Costly cost{};
    friend bool operator<(const Socket& a, const Socket& b) { return a.part < b.part; }
};
WEFT_FIELDS(Socket, part, WEFT_SKIP(cost));

struct Sockets {
    std::map<Socket, int> loads;
};
WEFT_FIELDS(Sockets, loads);

TEST(ContainerFailures, AnInstanceWhoseKeysCannotBeRedirectedIsNotMade) {
    weft::World world;
    const Entity kind = world.spawn(weft::Prefab{}, Sockets{});
    world.get_mut<Sockets>(kind).loads[{kind}] = 1;
    Entity instance;
    int failures = 0;
    while (!instance) {
        copies_left = failures;
        try {
            instance = world.instantiate(kind);
        } catch (const std::bad_alloc&) {
            ++failures;
            world.validate();
            ASSERT_EQ(world.size(), 1U);
        }
    }
    EXPECT_EQ(failures, 2);
    EXPECT_EQ(instance, (Entity{1, 1}));
    EXPECT_EQ(world.get<Sockets>(instance).loads.begin()->first.part, instance);
}

}  // namespace failures_test
