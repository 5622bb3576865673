#include "draw/view.hpp"

namespace swarm {
namespace {

constexpr Colour void_colour = 0x04050A;
constexpr Colour floor_colour = 0x0A0F1E;
constexpr Colour rule_colour = 0x111A30;
constexpr Colour wall_colour = 0x1B2540;
constexpr Colour wall_edge_colour = 0x5A74B0;

void paint_floor(Canvas& canvas, const Camera& camera, Vec2 arena) {
    constexpr float pitch = 128;
    const Box floor = camera.to_screen(Box{{}, arena});
    if (floor.low.x > 0.5F || floor.low.y > 0.5F) canvas.box({{}, Image::size}, void_colour);
    canvas.box(floor, floor_colour);
    if (pitch * camera.zoom < 24) return;
    for (int i = 1; static_cast<float>(i) * pitch < std::max(arena.x, arena.y); ++i) {
        const Vec2 at = camera.to_screen(Vec2{pitch, pitch} * static_cast<float>(i));
        if (at.x < floor.high.x)
            canvas.box({{at.x, floor.low.y}, {at.x + 1, floor.high.y}}, rule_colour);
        if (at.y < floor.high.y)
            canvas.box({{floor.low.x, at.y}, {floor.high.x, at.y + 1}}, rule_colour);
    }
}

// All edges come before all faces, so that walls that touch look like one.
void paint_walls(Canvas& canvas, const Camera& camera, const View& view) {
    const float width = std::max(1.0F, 1.5F * camera.zoom);
    const Vec2 edge{width, width};
    for (const Box& wall : view.walls) canvas.box(wall, wall_edge_colour);
    for (const Box& wall : view.walls) canvas.box({wall.low + edge, wall.high - edge}, wall_colour);
}

void paint_lines(Canvas& canvas, const std::vector<Mark>& marks) {
    for (const Mark& mark : marks) {
        canvas.line(mark.from, mark.to, mark.radius, mark.colour, mark.opacity);
    }
}

}  // namespace

void paint(Image& image, std::size_t strip, const Camera& camera, const Dust& dust,
           const View& view, Vec2 arena) {
    const int top = static_cast<int>(strip) * Layer::strip_rows;
    Canvas canvas{image, top, top + Layer::strip_rows};
    const float stroke = std::max(1.0F, 2 * camera.zoom);
    paint_floor(canvas, camera, arena);
    for (const Mark& zone : view.zones) {
        canvas.disc(zone.from, zone.radius, zone.colour, zone.opacity);
        canvas.ring(zone.from, zone.radius, stroke, zone.colour, 0.7F);
    }
    paint_lines(canvas, dust.strips[strip]);
    paint_walls(canvas, camera, view);
    for (const Layer& layer : view.posed) paint_lines(canvas, layer.strips[strip]);
    paint_lines(canvas, view.shots.strips[strip]);
    for (const Mark& blast : view.blasts) {
        if (!canvas.touches(blast.from.y, blast.radius + stroke)) continue;
        canvas.ring(blast.from, blast.radius, stroke, blast.colour, blast.opacity);
    }
}

}  // namespace swarm
