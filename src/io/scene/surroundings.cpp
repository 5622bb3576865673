#include "io/scene/surroundings.hpp"

#include <charconv>

#include "io/part/arrival.hpp"
#include "io/scene/keys.hpp"

namespace weft::detail::io {
namespace {

Anchor read_anchor(Json entry) {
    if (!optional_member(entry, "id")) entry.reject(R"(the entry needs an "id", such as "812v3".)");
    Anchor anchor{read_handle(entry.find("id")), 0};
    constexpr std::string_view wanted = "up to 16 hexadecimal digits, as a string";
    if (const Json number = optional_member(entry, "anchor", JsonKind::string, wanted)) {
        const std::string_view text = number.string();
        const char* end = text.data() + text.size();
        const auto read = std::from_chars(text.data(), end, anchor.number, 16);
        if (read.ec != std::errc{} || read.ptr != end) number.mismatch(wanted);
    }
    return anchor;
}

}  // namespace

Surroundings::Surroundings(Json scene, Loader& loader)
    : world(loader.merging ? loader.target() : WorldView{}),
      default_parent(loader.default_parent),
      target_(loader.target()) {
    for (const Json entry : optional_member(scene, "outside", JsonKind::array, "a list")) {
        check_keys(entry, "an entity outside the scene", {"id", "anchor", "path", "prefab"});
        loader.reading.charge(1, bytes_per_outsider);
        Outsider outsider{read_anchor(entry), {}, read_flag(entry, "prefab")};
        if (const Json path = optional_member(entry, "path", JsonKind::string, "a path"))
            outsider.path = path_in_world(path.string());
        if (!listed_.try_emplace(outsider.anchor.entity, find_outsider(loader, outsider)).second)
            entry.reject("another entry has the same id. Remove one.");
    }
}

std::optional<Entity> Surroundings::find(Json reference, bool prefer_prefab) const {
    const std::string_view text = reference.string();
    if (const auto id = text.starts_with('#') ? parse_handle(text.substr(1)) : std::nullopt) {
        const auto found = listed_.find(*id);
        return found != listed_.end() ? std::optional{found->second} : std::nullopt;
    }
    const std::string_view path = path_in_world(text);
    if (!world || path.empty()) return {};
    for (const bool among_prefabs : {prefer_prefab, !prefer_prefab}) {
        const PathHolder holder = find_holder(world, path, among_prefabs);
        if (holder.several) {
            reference.reject(std::string{"several "} + (among_prefabs ? "prefabs" : "entities") +
                             " of the world have the path " + quote(path) + ". Rename them.");
        }
        if (holder.entity) return holder.entity;
    }
    return {};
}

std::string Surroundings::advice(std::string_view path) const {
    if (world) return " Nor is that a path from a root of the world.";
    const bool in_world = std::ranges::any_of(std::array{false, true}, [&](bool among_prefabs) {
        return static_cast<bool>(find_holder(target_, path_in_world(path), among_prefabs).entity);
    });
    return in_world ? " The world has, but a load replaces it. Use merge_json()." : "";
}

void Surroundings::list_names(std::vector<std::string_view>& names) const {
    if (!world) return;
    // Comparing with every name of a huge world would make the refusal slow.
    int left = 10'000;
    for (Slot slot = world.names().next_holder(0); slot != none && left-- > 0;
         slot = world.names().next_holder(slot + 1)) {
        if (const std::string* name = world.name(slot)) names.emplace_back(*name);
    }
}

std::string_view path_in_world(std::string_view reference) {
    if (reference.starts_with(world_prefix)) reference.remove_prefix(world_prefix.size());
    if (reference.starts_with('/')) reference.remove_prefix(1);
    return reference;
}

void read_anchors(Json scene, Loader& loader) {
    std::vector<Anchor> anchors;
    std::unordered_set<Entity> seen;
    for (const Json entry : optional_member(scene, "anchors", JsonKind::array, "a list")) {
        check_keys(entry, "an anchor", {"id", "anchor"});
        loader.reading.charge(1, bytes_per_outsider);
        const Anchor anchor = read_anchor(entry);
        if (!seen.insert(anchor.entity).second)
            entry.reject("another entry has the same id. Remove one.");
        // Someone may have deleted the entity from the file.
        if (anchor.number != 0 && !is_component_id(anchor.entity) &&
            loader.world.alive(anchor.entity))
            anchors.push_back(anchor);
    }
    if (!loader.merging) loader.add_anchors(std::move(anchors));
}

}  // namespace weft::detail::io
