#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <variant>

#include "link.hpp"
#include "support/expect.hpp"

namespace net_test {
namespace {

using weft::Entity;

enum class Stance { idle, chase };
WEFT_ENUM(Stance, idle, chase);

struct Orders {
    Stance stance = Stance::idle;
    std::optional<Entity> target;
    std::variant<int, std::string, Position> goal;
    std::map<Entity, int> threats;
    std::unordered_map<std::string, std::set<int>> notes;
    std::tuple<bool, float> pace;
    std::pair<std::array<float, 2>, Entity> route;
    bool operator==(const Orders&) const = default;
};
WEFT_FIELDS(Orders, stance, target, goal, threats, notes, pace, route);

TEST(Containers, ArriveWholeAndTheirEntitiesFollow) {
    Link link;
    link.client.component<Orders>();
    const std::vector<Entity> sent = ids<Orders, Health>(link.server);
    link.publisher = weft::Publisher{
        link.server, {.components = sent, .quantised = {{sent[0], "route", -127, 127, 8}}}};
    link.feed = link.publisher.add_feed();
    const Entity first = link.server.spawn(Health{});
    const Entity second = link.server.spawn(Health{});
    const auto orders_about = [](Entity a, Entity b) {
        return Orders{Stance::chase, a,          "north", {{a, 1}, {b, 2}}, {{"seen", {1, 2}}},
                      {true, 0.5F},  {{3, 4}, b}};
    };
    const Entity guard = link.server.spawn(orders_about(first, second));
    link.feed.set_interest(std::array{guard});
    ASSERT_TRUE(link.settle());
    const auto arrived = [&] { return link.client.get<Orders>(link.local(guard)); };
    EXPECT_TRUE(arrived() == orders_about({}, {}));
    link.feed.clear_interests();
    ASSERT_TRUE(link.settle());
    EXPECT_TRUE(arrived() == orders_about(link.local(first), link.local(second)));
    link.server.set(guard, Orders{});
    ASSERT_TRUE(link.settle());
    EXPECT_TRUE(arrived() == Orders{});
}

}  // namespace
}  // namespace net_test
