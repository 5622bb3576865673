#include <array>
#include <map>
#include <memory>

#include <gmock/gmock.h>

#include <weft/weft.hpp>

namespace move_only {

using Boxes = std::vector<std::unique_ptr<int>>;

struct Inventory {
    int gold = 0;
    Boxes items;
};
WEFT_FIELDS(Inventory, gold, WEFT_SKIP(items));

struct Party {
    Inventory own;
    std::array<Inventory, 2> mules;
    std::vector<Inventory> camp;
    std::map<int, std::unique_ptr<int>> loot;
};
WEFT_FIELDS(Party, own, mules, camp, WEFT_SKIP(loot));

/// Its destructor takes away its move constructor, and its copy constructor does not compile.
struct Vault {
    int gold = 0;
    Boxes items;
    ~Vault() { items.clear(); }
};
WEFT_FIELDS(Vault, gold, WEFT_SKIP(items));

class Sealed {
public:
    Boxes& boxes() { return boxes_; }

private:
    Boxes boxes_;
};

}  // namespace move_only

template <> inline constexpr bool weft::copyable<move_only::Sealed> = false;
template <> struct weft::Codec<move_only::Sealed> {
    static constexpr std::string_view name = "Sealed";
    static int encode(const move_only::Sealed& /*sealed*/) { return 4; }
    static bool decode(int /*number*/, move_only::Sealed& /*sealed*/) { return true; }
};

namespace move_only {

TEST(Fields, ATypeThatOnlyClaimsToBeCopyableCanBeDescribed) {
    weft::World world;
    const weft::Entity hero = world.spawn(Inventory{5, {}}, Party{}, Sealed{});
    world.add<Vault>(hero);
    world.get_mut<Inventory>(hero).items.push_back(std::make_unique<int>(7));
    world.get_mut<Party>(hero).camp.resize(1);
    world.compact();
    EXPECT_EQ(*world.get<Inventory>(hero).items.at(0), 7);
    for (const char* part :
         {"Inventory {gold: 5}", "camp: [{gold: 0}]", "Vault {gold: 0}", "Sealed 4"})
        EXPECT_THAT(world.describe(hero), testing::HasSubstr(part));
    EXPECT_THROW(world.instantiate(hero), weft::Error);
}

}  // namespace move_only
