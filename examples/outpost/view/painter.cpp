#include "view/painter.hpp"

#include <weft/join.hpp>

namespace outpost {
namespace {

constexpr Colour fog{16, 22, 26};
constexpr Colour grass{86, 134, 76};
constexpr Colour ink{232, 234, 226};
constexpr Colour gold{250, 208, 66};
constexpr Colour slate{36, 42, 54};
constexpr Colour edge{104, 116, 138};
constexpr Box whole_screen{0, 0, screen_width, screen_height};
constexpr Box map_box{screen_width - 168, 8, 160, 160};
constexpr float map_scale = 1.F / 24;

}  // namespace

Painter::Painter(const View& view)
    : view_(view),
      world_(view.world()),
      back_to_front_(
          weft::sorted(world_.query<const Position, weft::Inherited<const Sprite>, const Health*>(),
                       &Position::y)) {}

void Painter::paint(const Canvas& canvas) const {
    canvas.fill(whole_screen, fog);
    if (const weft::Entity me = view_.player()) {
        paint_ground(canvas, me);
        paint_things(canvas);
        paint_map(canvas);
        paint_status(canvas, me);
    }
    paint_panels(canvas);
    const Notice& notice = world_.get<Notice>(view_.viewer());
    if (notice.seconds_left > 0)
        canvas.text({12, screen_height - 80, 0, 24}, notice.text, gold,
                    notice.text.size() > 80 ? 1 : 2, false);
}

void Painter::paint_ground(const Canvas& canvas, weft::Entity me) const {
    const Camera eye = camera();
    world_.query<const Position, const Sight>().each(
        [&](weft::Entity unit, const Position& at, const Sight& sight) {
            if (are_friends(world_, me, world_.target<OwnedBy>(unit)))
                canvas.disc(at.x - eye.x, at.y - eye.y, sight.range, grass);
        });
}

void Painter::paint_things(const Canvas& canvas) const {
    const Camera eye = camera();
    const Box in_view{eye.x - 64, eye.y - 64, screen_width + 128, screen_height + 128};
    back_to_front_.each([&](weft::Entity thing, const Position& at,
                            weft::Inherited<const Sprite> sprite, const Health* health) {
        if (!in_view.holds(at.x, at.y) || !view_.can_see(thing)) return;
        const float x = at.x - eye.x;
        const float y = at.y - eye.y;
        if (world_.has<Selected>(view_.viewer(), thing)) canvas.outline({x - 12, y, 24, 11}, ink);
        canvas.sprite(*sprite, x, y, team_of(thing));
        if (health == nullptr || health->lost <= 0 || health->lost >= health->full) return;
        const float left = 1 - static_cast<float>(health->lost) / static_cast<float>(health->full);
        const float top = y - sprite->scale * static_cast<float>(sprite->rows.size()) * 0.7F - 6;
        canvas.fill({x - 12, top, 24, 3}, fog);
        canvas.fill({x - 12, top, 24 * left, 3},
                    left > 0.35F ? Colour{130, 240, 110} : Colour{250, 90, 70});
    });
    world_.query<const Spark>().each(
        [&](const Spark& spark) { canvas.fill({spark.x - eye.x, spark.y - eye.y, 3, 3}, gold); });
}

void Painter::paint_map(const Canvas& canvas) const {
    const Camera eye = camera();
    const Box window{map_box.x + (map_box.width - screen_width * map_scale) / 2,
                     map_box.y + (map_box.height - screen_height * map_scale) / 2,
                     screen_width * map_scale, screen_height * map_scale};
    canvas.fill(map_box, slate);
    world_.query<const Position>().each([&](weft::Entity thing, const Position& at) {
        const float x = window.x + (at.x - eye.x) * map_scale;
        const float y = window.y + (at.y - eye.y) * map_scale;
        if (!map_box.holds(x, y) || !view_.can_see(thing)) return;
        const float size = world_.has<Keep>(thing) ? 5 : 2;
        canvas.fill({x - size / 2, y - size / 2, size, size},
                    world_.has<Ore>(thing) ? gold : team_of(thing));
    });
    canvas.outline(window, ink);
    canvas.outline(map_box, edge);
}

void Painter::paint_status(const Canvas& canvas, weft::Entity me) const {
    const std::size_t units = world_.query<>().with<Legs>().with<OwnedBy>(me).count();
    canvas.fill({8, 8, 250, 28}, slate);
    canvas.text({16, 8, 0, 28},
                "Gold " + std::to_string(world_.get<Treasury>(me).gold) + "    Units " +
                    std::to_string(units),
                gold, 2, false);
    const weft::Join rivals = weft::Join{world_}
                                  .with<Player>()
                                  .without<Defeated>()
                                  .without<AlliedWith>("this", me)
                                  .different("this", me);
    const Box banner{0, 70, screen_width, 60};
    if (world_.has<Defeated>(me)) {
        canvas.text(banner, "Defeat", ink, 6, true);
    } else if (rivals.empty()) {
        canvas.text(banner, "Victory", gold, 6, true);
    }
}

void Painter::paint_panels(const Canvas& canvas) const {
    world_.query<const Box, const Panel>().each([&](const Box& box, const Panel& panel) {
        canvas.fill(box, slate);
        canvas.text({box.x, box.y, box.width, 64}, panel.title, gold, 4, true);
    });
    world_.query<const Box, const Button>().each([&](const Box& box, const Button& button) {
        const Cost* cost =
            button.kind.empty() ? nullptr : world_.find<Cost>(world_.find_prefab(button.kind));
        canvas.outline(box, edge);
        canvas.text(
            box,
            cost == nullptr ? button.label : button.label + " (" + std::to_string(cost->gold) + ")",
            ink, 2, true);
    });
}

Colour Painter::team_of(weft::Entity thing) const {
    const Player* player = world_.find<Player>(world_.target<OwnedBy>(thing));
    if (player != nullptr) return {player->red, player->green, player->blue};
    return world_.has<Weapon>(thing) ? ink : grass;
}

}  // namespace outpost
