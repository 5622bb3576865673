#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include <weft/weft.hpp>

namespace natvis_test {

/// Lets templates find the generated functions, which are declared after them.
struct Of {};

/// What a debugger would show: a line, and the rows that it opens to.
struct View {
    std::string name;
    std::string text;
    std::vector<View> rows;

    template <class T> void add(std::string row_name, const T& value);
    void add_array(const int* first, std::size_t count);

    [[nodiscard]] std::vector<std::string> lines() const {
        std::vector<std::string> all;
        for (const View& row : rows)
            all.push_back(row.name.empty() ? row.text : row.name + " = " + row.text);
        return all;
    }
    [[nodiscard]] View row(const std::string& name_or_text) const {
        for (const View& row : rows) {
            if (row.name == name_or_text || row.text.ends_with(name_or_text)) return row;
        }
        ADD_FAILURE() << "No row is " << name_or_text;
        return {};
    }
};

template <class T> View shown(const T& value) {
    if constexpr (std::is_enum_v<T>) {
        return shown(static_cast<int>(value));
    } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
        return shown(testing::PrintToString(value));
    } else if constexpr (requires { view(Of{}, value); }) {
        return view(Of{}, value);
    } else {
        std::ostringstream text;
        text << value;
        return {{}, text.str(), {}};
    }
}
template <class T> std::string display(const T& value) { return shown(value).text; }
template <class T> void View::add(std::string row_name, const T& value) {
    rows.push_back(shown(value));
    rows.back().name = std::move(row_name);
}

#include "views.inc"

void View::add_array(const int* first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) add({}, first[i]);
}

using testing::ElementsAre;

using weft::Entity;

struct Position {
    float x, y;
};
struct Frozen {};

TEST(Natvis, HandlesAndIdsReadAsInMessages) {
    for (const Entity entity :
         {Entity{812, 3}, Entity{4'000'000'000, 4'000'000'001}, Entity{}, weft::any}) {
        EXPECT_EQ(display(entity), to_string(entity));
    }
    EXPECT_THAT(shown(Entity{812, 3}).lines(), ElementsAre("[index] = 812", "[generation] = 3"));
    EXPECT_EQ(display(weft::Id{Entity{1, 2}}), "1v2");
    EXPECT_EQ(display(weft::pair(Entity{1, 2}, weft::any)), "(1v2, *)");
}

TEST(Natvis, FailuresShowTheirMessages) {
    EXPECT_EQ(display(weft::Result{}), "success");
    EXPECT_EQ(display(weft::Result::failure("no file")), "no file");
    EXPECT_EQ(display(weft::Error{weft::ErrorCode::absent, "no Health"}), "no Health");
}

TEST(Natvis, AWorldListsItsEntitiesAndEachComponentsHolders) {
    weft::World world;
    world.spawn_n(2500, Position{});
    world.destroy(Entity{70, 1});
    const Entity team = world.spawn();
    const Entity member{2000, 1};
    world.add(member, team);
    world.add<Frozen>(member);

    std::vector<std::string> entities{to_string(team)};
    std::vector<std::string> values;
    world.query<Position>().each([&](Entity entity, Position& position) {
        entities.push_back(to_string(entity));
        values.push_back(to_string(entity) + " = " + display(static_cast<void*>(&position)));
    });
    const auto sorted = [](std::vector<std::string> lines) {
        std::sort(lines.begin(), lines.end());
        return lines;
    };

    const View whole = shown(world);
    EXPECT_EQ(whole.text, "entities: 2500");
    EXPECT_EQ(sorted(whole.row("[entities]").lines()), sorted(entities));
    const View components = whole.row("[components]");
    EXPECT_EQ(sorted(components.row("Position").lines()), sorted(values));
    EXPECT_THAT(components.row("Frozen").lines(), ElementsAre("2000v1"));
    EXPECT_THAT(components.row(to_string(team)).lines(), ElementsAre("2000v1"));

    const weft::World heir = std::move(world);
    EXPECT_EQ(display(world), "moved from");  // NOLINT(bugprone-use-after-move)
}

TEST(Natvis, AVectorListsItsElements) {
    weft::World world;
    weft::detail::Vector<int> numbers{weft::detail::Internals::storage(world).heap};
    numbers.push_back(4);
    numbers.push_back(5);
    EXPECT_THAT(shown(numbers).lines(), ElementsAre("4", "5"));
}

}  // namespace natvis_test
