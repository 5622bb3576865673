#include "io/scene/keys.hpp"

#include "io/handle_runs.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {

void check_keys(Json object, std::string_view what, std::initializer_list<std::string_view> keys) {
    object.expect(JsonKind::object, std::string{what} + ", as an object");
    for (const Json member : object) {
        // For editors that check a file against a JSON Schema.
        if (std::ranges::find(keys, member.key()) != keys.end() || member.key() == "$schema")
            continue;
        std::string all;
        for (const std::string_view key : keys)
            all += (all.empty() ? " Its keys are " : ", ") + std::string{key};
        member.reject(std::string{what} + " has no key " + quote(member.key()) + "." +
                      suggest(member.key(), {keys.begin(), keys.size()}) + all + ".");
    }
}

Json optional_member(Json object, std::string_view key) {
    const Json member = object.find(key);
    return member && !member.is(JsonKind::null) ? member : Json{};
}

Json optional_member(Json object, std::string_view key, JsonKind kind, std::string_view wanted) {
    const Json member = optional_member(object, key);
    if (member) member.expect(kind, wanted);
    return member;
}

Entity read_handle(Json json) {
    const auto entity = json.is(JsonKind::string) ? parse_handle(json.string()) : std::nullopt;
    if (!entity) json.mismatch(R"(a handle, such as "812v3")");
    return *entity;
}

Json check_scene(Json root) {
    bool is_second = false;
    if (root.is(JsonKind::object)) {
        const Json version = root.find("weft");
        if (version && (version.kind() < JsonKind::natural || version.kind() > JsonKind::real))
            version.mismatch("the format's version, the number 1");
        is_second = version && version.real() == 2;
        if (version && version.real() != 1 && !is_second) {
            version.reject("the scene has format version " + version.summary() +
                           ", and this program reads versions 1 and 2.");
        }
    }
    check_keys(root, is_second ? "a scene of format version 2" : "a scene",
               {"weft", "resources", "entities", "handles", "timers", "outside", "anchors"});
    return optional_member(root, "entities", JsonKind::array, "a list of entities");
}

Handles read_handles(Json root, Handles handles, Reading& reading) {
    const Json json = optional_member(root, "handles");
    if (!json) return handles;
    check_keys(json, "the list of handles", {"range", "free", "retired", "ceilings"});
    if (const Json range = optional_member(json, "range", JsonKind::array, "two indexes")) {
        if (range.size() != 2)
            range.reject("expected two indexes: the first, and one past the last.");
        std::uint32_t* bounds[] = {&handles.first_index, &handles.end_index};
        std::size_t i = 0;
        for (const Json bound : range) {
            ValueReader{reading, {}}.read(bound, leaf_shapes[static_cast<int>(ShapeKind::u32)],
                                          bounds[i++]);
        }
    }
    for (const auto& [key, list] : {std::pair{"free", &handles.free},
                                    {"retired", &handles.unlisted},
                                    {"ceilings", &handles.ceilings}}) {
        const Json items = optional_member(json, key, JsonKind::array, "a list of handles");
        reading.charge(items.size(), 64);
        for (const Json item : items) {
            if (HandleRun run; item.is(JsonKind::string) && parse_run(item.string(), run)) {
                append_run(*list, run, reading);
            } else {
                list->push_back(read_handle(item));
            }
        }
    }
    return handles;
}

bool read_flag(Json object, std::string_view key) {
    const Json flag = optional_member(object, key, JsonKind::boolean, "true or false");
    return flag && flag.integer().bits != 0;
}

Traits read_traits(Json json) {
    check_keys(json, "the list of traits",
               {"exclusive", "transient", "on_target_destroyed", "on_destroyed", "transitive",
                "symmetric"});
    const auto cleanup = [&](std::string_view key) {
        constexpr std::string_view wanted = R"("remove" or "destroy")";
        const Json choice = optional_member(json, key, JsonKind::string, wanted);
        if (choice && choice.string() != "remove" && choice.string() != "destroy")
            choice.mismatch(wanted);
        return choice && choice.string() == "destroy" ? Cleanup::destroy : Cleanup::remove;
    };
    return {read_flag(json, "exclusive"),   read_flag(json, "transient"),
            cleanup("on_target_destroyed"), cleanup("on_destroyed"),
            read_flag(json, "transitive"),  read_flag(json, "symmetric")};
}

}  // namespace weft::detail::io
