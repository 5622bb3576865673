#include "inspector/scenes.hpp"

#include <algorithm>

#include <weft/io.hpp>

#include "doors/view_changes.hpp"

namespace weft::detail::inspector {
namespace {

struct ChosenForScene {};

template <class Source> Reply scene_of(const Source& source) {
    std::vector<std::byte> text;
    if (const Result saved = save_json(source, text); !saved) return {400, saved.message()};
    return {200, {reinterpret_cast<const char*>(text.data()), text.size()}};
}

bool cannot_be_cloned(ColumnView column) {
    const bool in_use = column.has_simulated_holders() || column.resource() != nullptr;
    return !column.is_tag() && column.type().copy == nullptr && !column.traits().transient &&
           (in_use || column.has_links());
}

}  // namespace

Reply Scenes::Copy::write() {
    const Finally done{[&] { written = true; }};
    try {
        if (!chosen) return scene_of(world);
        Query<> tree = world.query<>().with(chosen);
        const Result shown = parse_query("?weft::Disabled, ?weft::Prefab", tree);
        return shown ? scene_of(tree) : Reply{500, shown.message()};
    } catch (const std::exception& error) {
        return {500, std::string{"The scene could not be written: "} + error.what()};
    } catch (...) {
        return {500, "The scene could not be written, as the program threw an exception."};
    }
}

Reply Scenes::write(const World& world, Json request) {
    const Entity root = subject_of(world, request);
    if (root.is_local() || (root && is_component_id(root)))
        refuse("A scene holds neither local entities nor types.");
    tidy();
    if (copy_) refuse("Another scene is being written. Try again when it has come.");
    const std::vector<ColumnView> columns = WorldView{world}.columns();
    if (!root && std::ranges::any_of(columns, cannot_be_cloned)) return scene_of(world);

    std::unique_ptr<Copy> copy{new Copy{private_clone(world)}};
    if (root) {
        copy->chosen = copy->world.component<ChosenForScene>().transient().id();
        copy->world.add(root, copy->chosen);
        for (const Entity below : copy->world.descendants(root))
            copy->world.add(below, copy->chosen);
    }
    // A plugin could be unloaded under the other thread.
    if (std::ranges::any_of(columns, &ColumnView::is_of_plugin)) return copy->write();
    Reply reply{.body = {}, .later = [kept = copy.get()] { return kept->write(); }};
    copy_ = std::move(copy);
    return reply;
}

}  // namespace weft::detail::inspector
