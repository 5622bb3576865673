#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <variant>

#include <gmock/gmock.h>
#include <weft/reflect.hpp>
#include <weft/snapshot.hpp>
#include <weft/world.hpp>

namespace containers_test {

using testing::ElementsAre;
using testing::Pair;
using testing::UnorderedElementsAre;
using weft::Entity;

struct Slot {
    Entity who{};
    int cache = 0;
};
WEFT_FIELDS(Slot, who, WEFT_SKIP(cache));

struct Holder {
    std::optional<Slot> maybe{};
    std::pair<int, Entity> pair{};
    std::tuple<Entity, std::string> tuple{};
    std::variant<std::monostate, Entity> choice{};
    std::map<Entity, Slot> map{};
    std::unordered_map<Entity, int> table{};
    std::set<Entity> set{};
    std::unordered_set<Entity> bag{};
};
WEFT_FIELDS(Holder, maybe, pair, tuple, choice, map, table, set, bag);

struct Lanes {
    std::optional<Entity> target{};
    std::map<Entity, int> scores{};
};
WEFT_FIELDS(Lanes, target, scores);

struct Sealed {
    Entity who{};
    std::unique_ptr<int> secret{};
};
WEFT_FIELDS(Sealed, who, WEFT_SKIP(secret));
struct Vault {
    std::map<Entity, Sealed> boxes{};
    std::variant<int, Sealed> last{};
    std::optional<Sealed> spare{};
};
WEFT_FIELDS(Vault, boxes, last, spare);

template <class T> struct Aged : std::optional<T> {
    int age;
};

}  // namespace containers_test

template <>
inline constexpr weft::Layout weft::layout_of<containers_test::Lanes> = weft::Layout::fields;

namespace containers_test {

using weft::detail::can_be_field;
static_assert(can_be_field<std::map<int, int, std::greater<>>>() && !can_be_field<Aged<int>>() &&
              !can_be_field<std::multimap<int, int>>() &&
              !can_be_field<std::unordered_multiset<int>>() && !can_be_field<std::tuple<int&>>() &&
              !can_be_field<std::pair<const int, int>>() && !can_be_field<std::optional<int*>>());

Holder holding(Entity a, Entity b) {
    return {Slot{a, 7},       {1, a}, {b, "x"}, a, {{a, {b, 8}}, {b, {a, 9}}},
            {{a, 1}, {b, 2}}, {a, b}, {a, b}};
}

void expect_holding(const Holder& found, Entity a, Entity b) {
    const Holder wanted = holding(a, b);
    EXPECT_EQ(weft::value_of(found).to_string(), weft::value_of(wanted).to_string());
    EXPECT_EQ(found.maybe.value_or(Slot{}).cache, 7);
    EXPECT_EQ(found.map.at(a).cache, 8);
    EXPECT_EQ(found.table.at(b), 2);
}

TEST(Containers, ArePrintedWithHashTablesSorted) {
    const Holder full = holding(Entity{9, 1}, Entity{2, 1});
    EXPECT_EQ(weft::value_of(full).to_string(),
              "{maybe: {who: 9v1}, pair: {first: 1, second: 9v1}, tuple: [2v1, \"x\"], "
              "choice: {entity: 9v1}, map: {2v1: {who: 9v1}, 9v1: {who: 2v1}}, "
              "table: {2v1: 2, 9v1: 1}, set: [2v1, 9v1], bag: [2v1, 9v1]}");
    const Holder empty;
    EXPECT_THAT(weft::value_of(empty).to_string(), testing::StartsWith("{maybe: none, "));
    const std::unordered_set<float> reals{2, -0.5F, -3, 0};
    EXPECT_EQ(weft::value_of(reals).to_string(), "[-3, -0.5, 0, 2]");
}

TEST(Containers, AnInstanceRefersToItsOwnChildrenByKeyAndByValue) {
    weft::World world;
    const Entity outsider = world.spawn();
    const Entity prefab = world.spawn(weft::Prefab{});
    const Entity part = world.spawn();
    world.add<weft::ChildOf>(part, prefab);
    world.set(prefab, holding(part, outsider));
    world.set(prefab, Lanes{part, {{part, 4}}});

    const Entity instance = world.instantiate(prefab);
    const Entity copy = *world.children(instance).begin();
    expect_holding(world.get<Holder>(instance), copy, outsider);
    expect_holding(world.get<Holder>(prefab), part, outsider);
    EXPECT_EQ(world.read<Lanes>(instance).target, copy);
    EXPECT_THAT(world.read<Lanes>(instance).scores, ElementsAre(Pair(copy, 4)));
}

TEST(Containers, AMergeRedirectsKeysWhoseNewHandlesAreOldOnes) {
    weft::World from;
    const Entity a = from.spawn();
    const Entity b = from.spawn();
    from.set(a, holding(a, b));
    weft::World into;
    into.spawn();
    const weft::HandleMap moved = weft::merge(into, from);
    ASSERT_EQ(moved[a], b);
    expect_holding(into.get<Holder>(moved[a]), moved[a], moved[b]);
}

TEST(Containers, OfKeysThatAllBecomeNullTheLowestStays) {
    weft::World from;
    const Entity owner = from.spawn();
    Holder holder;
    for (std::uint32_t i = 50; i > 10; --i) holder.table[Entity{i, 1}] = static_cast<int>(i);
    holder.table[owner] = 0;
    from.set(owner, holder);
    weft::World into;
    const Entity copy = weft::merge(into, from)[owner];
    EXPECT_THAT(into.get<Holder>(copy).table,
                UnorderedElementsAre(Pair(Entity{}, 11), Pair(copy, 0)));
}

TEST(Containers, ATransferRedirectsValuesThatCanOnlyBeMoved) {
    weft::World from;
    const Entity owner = from.spawn(Vault{});
    from.get_mut<Vault>(owner).boxes[owner] = {owner, std::make_unique<int>(5)};
    weft::World into;
    into.spawn();
    const Entity moved = weft::transfer(from.query<const Vault>(), into)[owner];
    const Sealed& box = into.get<Vault>(moved).boxes.at(moved);
    EXPECT_EQ(box.who, moved);
    EXPECT_EQ(*box.secret, 5);
}

TEST(Containers, ValuesThatCannotBeCopiedAreRedirectedInPlace) {
    Vault vault;
    Sealed& box = vault.boxes[Entity{1, 1}];
    box = {Entity{2, 1}, std::make_unique<int>(5)};
    vault.last = Sealed{Entity{3, 1}, std::make_unique<int>(6)};
    vault.spare.emplace().who = Entity{4, 1};
    const auto& shape = *weft::detail::shape_of<Vault>();
    map_entities(shape, &vault, [](void*, Entity e) { return Entity{e.index() + 10, 1}; }, nullptr);
    EXPECT_EQ(&vault.boxes.at(Entity{11, 1}), &box);
    EXPECT_EQ(*std::get<Sealed>(vault.last).secret, 6);

    Vault copy;
    copy.boxes[Entity{7, 1}];
    assign_value(shape, &copy, &vault);
    EXPECT_EQ(weft::value_of(copy).to_string(),
              "{boxes: {11v1: {who: 12v1}}, last: {Sealed: {who: 13v1}}, spare: {who: 14v1}}");
}

}  // namespace containers_test
