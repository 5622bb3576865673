#include "view/panels.hpp"

#include <weft/bubbling.hpp>
#include <weft/relations.hpp>

namespace outpost {
namespace {

constexpr float button_width = 170;
constexpr float button_height = 32;
constexpr float gap = 8;

weft::Entity add_widget(weft::World& world, weft::Entity parent, Box box, auto widget) {
    const weft::Entity made = world.spawn(weft::Local{}, box, std::move(widget));
    world.add<weft::ChildOf>(made, parent);
    return made;
}

void add_dialog(weft::World& world, weft::Entity viewer, Panel panel,
                std::initializer_list<Button> buttons) {
    const Box box{screen_width / 2.F - 130, 160, 260,
                  76 + static_cast<float>(buttons.size()) * (button_height + gap)};
    const weft::Entity dialog = add_widget(world, viewer, box, std::move(panel));
    Box place{(screen_width - button_width) / 2, box.y + 64, button_width, button_height};
    for (const Button& button : buttons) {
        add_widget(world, dialog, place, button);
        place.y += button_height + gap;
    }
}

}  // namespace

void add_panels(weft::World& world, weft::Entity viewer, bool with_game_controls) {
    const Box bar_box{0, screen_height - button_height - 2 * gap, screen_width,
                      button_height + 2 * gap};
    const weft::Entity bar = add_widget(world, viewer, bar_box, Panel{});
    Box place{gap, bar_box.y + gap, button_width, button_height};
    for (const Button& button :
         {Button{"1 Worker", Act::train_worker, "worker"},
          Button{"2 Soldier", Act::train_soldier, "soldier"},
          Button{"3 Archer", Act::train_archer, "archer"}, Button{"A Army", Act::select_army},
          Button{"H Home", Act::home}, Button{"P Pause", Act::pause}}) {
        if (button.act != Act::pause || with_game_controls) add_widget(world, bar, place, button);
        place.x += button_width + gap;
    }
    if (with_game_controls) {
        add_dialog(world, viewer, {"OUTPOST", Screen::menu},
                   {{"New battle", Act::start}, {"Load", Act::load}, {"Quit", Act::quit}});
        add_dialog(world, viewer, {"Paused", Screen::battle, true},
                   {{"Resume", Act::pause},
                    {"Save", Act::save},
                    {"Load", Act::load},
                    {"Menu", Act::menu}});
    }
    // A click on a panel, or on one of its buttons, does not go on to the battlefield.
    weft::listen<Click>(
        world.query<>().with<Panel>(),
        [](weft::Entity /*panel*/, Click& /*click*/) { return weft::Bubble::stop; });
}

void show_panels(weft::World& world, Screen screen, Pace pace) {
    world.query<const Panel, const weft::Disabled*>().each(
        [&](weft::Entity entity, const Panel& panel, const weft::Disabled* hidden) {
            const bool shown =
                panel.screen == screen && (pace == Pace::paused || !panel.only_when_paused);
            if (shown == (hidden != nullptr)) weft::set_enabled(world, entity, shown);
        });
}

weft::Entity widget_at(const weft::World& world, weft::Entity viewer, float x, float y) {
    weft::Entity found = viewer;
    world.query<const Box>().each([&](weft::Entity widget, const Box& box) {
        if (box.holds(x, y) && !world.has<Button>(found)) found = widget;
    });
    return found;
}

}  // namespace outpost
