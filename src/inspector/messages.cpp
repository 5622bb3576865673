#include "inspector/messages.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "io/value/json.hpp"
#include "reflect/enums.hpp"

namespace weft::detail::inspector {

Json member(Json object, std::string_view key, JsonKind kind) {
    const Json found = object.find(key);
    if (!found || !found.is(kind)) {
        refuse("The request's '" + std::string{key} + "' is missing or of the wrong kind.");
    }
    return found;
}

std::string_view text_member(Json object, std::string_view key) {
    return member(object, key, JsonKind::string).string();
}

Entity entity_member(const World& world, Json object, std::string_view key) {
    const std::optional<Entity> entity = parse_handle(text_member(object, key));
    if (!entity) refuse("The request's '" + std::string{key} + "' is not a handle such as 812v3.");
    if (!world.alive(*entity)) refuse("Entity " + to_string(*entity) + " is not alive.");
    return *entity;
}

std::uint32_t count_member(Json object, std::string_view key) {
    if (!object.find(key)) return 0;
    const std::uint64_t count = member(object, key, JsonKind::natural).integer().bits;
    if (count >= slot_limit) refuse("The request's '" + std::string{key} + "' is too large.");
    return static_cast<std::uint32_t>(count);
}

bool flag_member(Json object, std::string_view key) {
    return object.find(key) && member(object, key, JsonKind::boolean).integer().bits != 0;
}

Entity subject_of(const World& world, Json request) {
    return request.find("entity") ? entity_member(world, request, "entity") : Entity{};
}

Id id_of(const World& world, Json request) {
    const Entity component = entity_member(world, request, "component");
    return request.find("target") ? pair(component, entity_member(world, request, "target"))
                                  : Id{component};
}

Entity read_entity(const World& world, std::string_view text, Sought sought) {
    text = without_spaces(text);
    if (const std::optional<Entity> handle = parse_handle(text)) {
        if (!world.alive(*handle)) refuse("entity " + to_string(*handle) + " is not alive.");
        return *handle;
    }
    const Meaning meaning = WorldView{world}.meaning(text, sought == Sought::component);
    if (!meaning.entity) refuse(meaning.problem);
    return meaning.entity;
}

IdView find_held(WorldView world, Entity entity, Id id) {
    if (entity) return world.find(entity, id);
    return id.is_pair() ? IdView{} : resource_id(world.column(id.entity()));
}

std::vector<Entity> relations_in_use(WorldView world) {
    std::vector<Entity> relations;
    for (const ColumnView column : world.columns()) {
        if (column.has_links()) relations.push_back(column.id());
    }
    std::ranges::sort(relations);
    return relations;
}

std::string shortened(std::string_view text, std::size_t limit) {
    if (text.size() <= limit) return std::string{text};
    while (limit > 0 && (text[limit] & 0xC0) == 0x80) --limit;
    return std::string{text.substr(0, limit)} + "...";
}

Writer& Writer::raw(std::string_view key, std::string_view json) {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
    if (!key.empty()) out_.append("\"").append(key).append("\":");
    out_ += json;
    return *this;
}

Writer& Writer::text(std::string_view key, std::string_view value) {
    std::string valid{value};
    if (!is_utf8(valid)) {
        for (char& c : valid) c = (c & 0x80) != 0 ? '?' : c;
    }
    raw(key, {});
    io::write_string(out_, valid);
    return *this;
}

Writer& Writer::link(std::string_view key, const World& world, Entity entity) {
    return object(key, [&] {
        handle("entity", entity);
        if (const std::string name = name_of(world, entity); name != to_string(entity))
            label("name", name);
    });
}

std::string name_of(const World& world, Entity entity) {
    if (const Name* name = world.find<Name>(entity); name != nullptr && !name->value.empty()) {
        return shortened(name->value, 200);
    }
    const std::string component = world.alive(entity) ? world.info(entity).name : "";
    return component.empty() ? to_string(entity) : component;
}

std::string name_of(const World& world, Id id) {
    if (!id.is_pair()) return name_of(world, id.entity());
    return "(" + name_of(world, id.relation()) + ", " + name_of(world, id.target()) + ")";
}

}  // namespace weft::detail::inspector
