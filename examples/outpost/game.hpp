#pragma once

#include <filesystem>
#include <optional>

#include <weft/plugin.hpp>
#include <weft/prefab_file.hpp>
#include <weft/states.hpp>

#include "components.hpp"

namespace outpost {

struct Files {
    /// The folder of units.json and level.json.
    std::filesystem::path data;
    /// The library of the rules.
    std::filesystem::path rules;
};

/// The world and what changes it. It knows nothing of a screen or a network.
class Game {
public:
    /// A game that is run elsewhere, so that it has the types and the states but no rules.
    Game();
    /// Throws if a file cannot be loaded.
    explicit Game(const Files& files);

    /// Takes up the units and the rules if their files have changed. Says what happened, if
    /// anything. A bad file leaves the game as it was.
    std::string reload_changed_files();

    /// Carries on from a save, with the kinds of units as their file has them now.
    weft::Result load(const std::filesystem::path& save);

    weft::World world;
    weft::Schedule schedule{world};
    weft::States<Screen> screens{schedule, Screen::menu};
    weft::States<Pace> paces{schedule, Pace::running};

private:
    // It sets the width of the cells for the systems that take one.
    Space space_{world, 96.F};
    std::optional<weft::PrefabFile> units_;
    weft::Plugin rules_{world, schedule};
};

/// The first player in the level that the computer is playing and a person could, or null.
weft::Entity free_seat(const weft::World& world);

}  // namespace outpost
