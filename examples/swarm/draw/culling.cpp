// Lesson: reading the world for a renderer. These systems write only the Dust and the View, so they
// can run while the game is paused or rewinding without changing it.

#include <hwy/cache_control.h>

#include "draw/view.hpp"
#include "kernels.hpp"
#include "physics/tile_map.hpp"
#include "systems.hpp"
#include "world/arena.hpp"

namespace swarm {
namespace {

using weft::FieldSpans;
using weft::Res;

// No sprite reaches further than this from its position.
constexpr float margin = 32;

// Calls visit(i) for each position of a run that is in view. The visible are few and scattered, so
// their elements of the `wanted` arrays are all requested before the first is needed.
template <class Visit>
void each_visible(FieldSpans<const Position> run, const Camera& camera, Visit visit,
                  const auto&... wanted) {
    std::array<std::uint32_t, 1024> visible;
    const Box box = camera.view(margin);
    for (std::size_t first = 0; first < run.size(); first += visible.size()) {
        const std::size_t count = std::min(visible.size(), run.size() - first);
        const std::size_t found =
            cull(run.x.subspan(first, count), run.y.subspan(first, count), box, visible);
        for (std::size_t k = 0; k < found; ++k) (hwy::Prefetch(&wanted[first + visible[k]]), ...);
        for (std::size_t k = 0; k < found; ++k) visit(first + visible[k]);
    }
}

Mark mark(const Camera& camera, Vec2 at, Vec2 stroke, float radius, Colour colour,
          float opacity = 1) {
    const Vec2 from = camera.to_screen(at);
    return {from, from + stroke * camera.zoom, radius * camera.zoom, colour, opacity};
}

void clear(Res<Dust> dust, Res<View> view) {
    dust->clear();
    for (Layer& layer : view->posed) layer.clear();
    view->shots.clear();
    view->zones.clear();
    view->blasts.clear();
    view->walls.clear();
}

void list_wall(const Wall& wall, Res<const Camera> camera, Res<View> view) {
    view->walls.push_back(camera->to_screen(TileMap::snap({wall.low, wall.high})));
}

// A base has its own colour, and a beacon its owner's.
void list_zone(weft::Entity self, const Sensor& sensor, const Beacon* beacon,
               weft::Lookup<const Position> positions, weft::Lookup<const Sprite> sprites,
               Res<const Camera> camera, Res<View> view) {
    const auto [x, y] = positions.read(self);
    const Sprite* sprite = sprites.find(beacon == nullptr ? self : beacon->owner);
    view->zones.push_back(mark(*camera, {x, y}, {}, sensor.radius,
                               sprite == nullptr ? 0x8E9BB3 : sprite->colour, 0.1F));
}

// Loose bodies glow with their speed, which shows eddies, wakes and blasts.
void list_dust(FieldSpans<const Position> position, FieldSpans<const Velocity> velocity,
               std::span<const Sprite> sprites, Res<const Camera> camera, Res<Dust> dust) {
    each_visible(
        position, *camera,
        [&](std::size_t i) {
            const float heat = square(vec_at(velocity, i)) * (1 / square(85.0F));
            const Colour colour = mix(sprites[i].colour, 0xC8F4FF, heat);
            dust->add(mark(*camera, vec_at(position, i), {}, sprites[i].radius, colour,
                           confine(0.7F + 2 * heat, 0, 1)));
        },
        sprites, velocity.x, velocity.y);
}

void list_posed(std::span<const Pose> poses, std::span<const Sprite> sprites,
                Res<const Camera> camera, Res<View> view) {
    const Box box = camera->view(margin);
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const auto [at, facing] = poses[i];
        if (!(at.x >= box.low.x && at.x <= box.high.x && at.y >= box.low.y && at.y <= box.high.y))
            continue;
        const Sprite& sprite = sprites[i];
        // An attachment that is much thinner than a pixel would only dull its carrier.
        if (sprite.layer > 0 && sprite.radius * camera->zoom < 0.3F) continue;
        view->posed[sprite.layer % 4U].add(
            mark(*camera, at, facing * sprite.length, sprite.radius, sprite.colour));
    }
}

void list_shots(FieldSpans<const Position> position, FieldSpans<const Velocity> velocity,
                std::span<const Sprite> sprites, Res<const Camera> camera, Res<View> view) {
    each_visible(position, *camera, [&](std::size_t i) {
        const Vec2 trail = direction(vec_at(velocity, i)) * -sprites[i].length;
        view->shots.add(
            mark(*camera, vec_at(position, i), trail, sprites[i].radius, sprites[i].colour));
    });
}

void list_blasts(FieldSpans<const Position> position, std::span<const Shockwave> waves,
                 std::span<const Lifetime> lifetimes, std::span<const Sprite> sprites,
                 Res<const Camera> camera, Res<View> view) {
    each_visible(position, *camera, [&](std::size_t i) {
        view->blasts.push_back(mark(*camera, vec_at(position, i), {}, waves[i].radius,
                                    sprites[i].colour, lifetimes[i].seconds / blast_seconds));
    });
}

}  // namespace

void add_culling(weft::Schedule& schedule) {
    using weft::phase::pre_render;
    schedule.run(weft::phase::input, "clear view", clear);
    schedule.spans(pre_render, "list dust", list_dust).with<Body>().without<Pose>();
    schedule.spans(pre_render, "list posed", list_posed);
    schedule.each(pre_render, "list walls", list_wall);
    schedule.each(pre_render, "list zones", list_zone).with<Position>().any_of<Team, Beacon>();
    schedule.spans(pre_render, "list shots", list_shots).with<Projectile>();
    schedule.spans(pre_render, "list blasts", list_blasts);
}

}  // namespace swarm
