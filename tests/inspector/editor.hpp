#pragma once

// What the tests of editing and of the timeline share.

#include <weft/io.hpp>
#include <weft/prefab.hpp>

#include "client.hpp"

namespace inspector_test {

struct Stats {
    int speed = 1;
    float armour = 0;
    std::vector<int> marks{};
    weft::Entity friend_of{};
};
WEFT_FIELDS(Stats, speed, armour, marks, friend_of);
struct Likes {
    int much = 0;
};
WEFT_FIELDS(Likes, much);
struct Angry {};
WEFT_FIELDS(Angry);
struct Wed {};
WEFT_FIELDS(Wed);

/// `key`:`812v3`, and a comma.
inline std::string with(const std::string& key, weft::Entity entity) {
    return "`" + key + "`:`" + to_string(entity) + "`,";
}

/// The text of the reply's first member of this name.
inline std::string member_of(const Response& response, const std::string& key) {
    const std::string opening = '"' + key + "\":\"";
    const std::size_t at = response.body.find(opening);
    if (at == std::string::npos) return {};
    const std::size_t start = at + opening.size();
    return response.body.substr(start, response.body.find('"', start) - start);
}

class Editor : public Inspected {
protected:
    using Inspected::Inspected;

    template <class T> weft::Entity type() { return world.component<T>().id(); }
    /// `members` each end in a comma.
    Response send(const std::string& action, const std::string& members = "") {
        return ask(action, "{" + members + "`_`:0}");
    }
    Response send(const std::string& action, weft::Entity entity, const std::string& members = "") {
        return send(action, with("entity", entity) + members);
    }
    /// Expects success, and returns the entity that the reply names, if any.
    template <class... Arguments> weft::Entity done(const Arguments&... arguments) {
        const Response response = send(arguments...);
        EXPECT_EQ(response.status, 200) << response.body;
        const std::string handle = member_of(response, "entity");
        if (handle.empty()) return {};
        return {static_cast<std::uint32_t>(std::stoul(handle)),
                static_cast<std::uint32_t>(std::stoul(handle.substr(handle.find('v') + 1)))};
    }
    /// The members of an edit of Stats.
    std::string field(const std::string& path, const std::string& text) {
        return with("component", type<Stats>()) + "`path`:[" + path + "],`text`:`" + text + "`,";
    }
};

}  // namespace inspector_test
