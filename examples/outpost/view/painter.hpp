#pragma once

#include "view/canvas.hpp"
#include "view/view.hpp"

namespace outpost {

/// Draws what a View sees. It only reads the world.
class Painter {
public:
    explicit Painter(const View& view);
    void paint(const Canvas& canvas) const;

private:
    void paint_ground(const Canvas& canvas, weft::Entity me) const;
    void paint_things(const Canvas& canvas) const;
    void paint_map(const Canvas& canvas) const;
    void paint_status(const Canvas& canvas, weft::Entity me) const;
    void paint_panels(const Canvas& canvas) const;
    [[nodiscard]] Colour team_of(weft::Entity thing) const;
    [[nodiscard]] Camera camera() const { return world_.get<Camera>(view_.viewer()); }

    const View& view_;
    const weft::World& world_;
    /// Kept, so that each frame sorts only what has moved.
    weft::Sorted<const Position, weft::Inherited<const Sprite>, const Health*> back_to_front_;
};

}  // namespace outpost
