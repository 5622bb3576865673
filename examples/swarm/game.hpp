#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <weft/weft.hpp>

#include "app/controls.hpp"
#include "draw/canvas.hpp"
#include "world/keyframes.hpp"

namespace swarm {

/// How to start a game.
struct Setup {
    /// A JSON scene's path; empty for the built-in arena.
    std::string scene{};
    /// Overrides the scene's number of bodies.
    std::optional<std::uint32_t> bodies{};
    std::uint64_t seed = 1;
};

/// The world and its schedule. It knows nothing of windows or flags.
class Game {
public:
    /// Nothing else may be called until start() or load() has succeeded.
    explicit Game(weft::Executor& executor);

    weft::Result start(const Setup& setup);
    /// Carries on from a save. A failure leaves the game as it was.
    weft::Result load(const std::string& path);

    /// Moves the camera, simulates a sixtieth of a second if `advance` is set, and draws.
    void frame(const Controls& controls, bool advance);

    [[nodiscard]] std::uint64_t frame_number() const;
    [[nodiscard]] weft::World& world() { return world_; }
    [[nodiscard]] weft::Schedule& schedule() { return schedule_; }
    [[nodiscard]] Keyframes& keyframes() { return *keyframes_; }
    [[nodiscard]] Image& image() { return image_; }

private:
    void prepare();

    weft::World world_;
    weft::Schedule schedule_;
    std::optional<Keyframes> keyframes_;
    Image image_;
    Controls controls_;
    bool advancing_ = false;
};

}  // namespace swarm
