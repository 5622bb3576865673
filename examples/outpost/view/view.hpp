#pragma once

#include <functional>

#include "game.hpp"
#include "view/components.hpp"

namespace outpost {

/// One person's camera, menus and selection.
class View {
public:
    /// A remote view cannot pause, save or load, as the game is not its own.
    enum class Role : std::uint8_t { alone, remote };

    /// `send` carries an order to the rules.
    View(Game& game, Role role, std::filesystem::path save_file, std::function<void(Order)> send);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() = default;

    void take(const Input& input);
    void say(std::string text);

    /// The root of the panels. It holds the Camera, the Notice and the Selected pairs.
    [[nodiscard]] weft::Entity viewer() const { return viewer_; }
    /// Whom the person plays; null outside a battle.
    [[nodiscard]] weft::Entity player() const;
    [[nodiscard]] bool can_see(weft::Entity thing) const;
    [[nodiscard]] bool wants_to_quit() const { return quit_; }
    [[nodiscard]] const weft::World& world() const { return game_.world; }

private:
    void add_systems();
    void control_game(Act act);
    void select(const Input& drag);
    void march(const Input& input);
    void train(const char* kind);
    bool go_home();
    [[nodiscard]] Position on_map(float x, float y) const;

    Game& game_;
    Role role_;
    std::filesystem::path save_file_;
    std::function<void(Order)> send_;
    weft::Entity viewer_;
    bool lost_ = true;
    bool quit_ = false;
};

}  // namespace outpost
