#pragma once

// Notes the names in a scene that are valid, but probably not what their author meant.

#include "io/json/document.hpp"

namespace weft::detail::io {

class NameChecker {
public:
    explicit NameChecker(Reading& reading) : reading_(reading) {}

    /// For the `name` of an entity that was written by hand, under the node `parent`.
    void check_name(Json name, std::uint32_t parent);
    /// For a child that is added to an instance, beside a part of the prefab that nothing changes.
    /// False once there is no need to offer more parts.
    bool check_addition(Json name, std::string_view part);
    void note(Json about, const std::string& text);

private:
    Reading& reading_;
    /// By parent and look_of().
    std::unordered_map<std::string, std::string_view> siblings_;
    // Finding a note's line reads the text, and each comparison two names. These bound the time.
    int notes_left_ = 50;
    int comparisons_left_ = 1'000'000;
};

}  // namespace weft::detail::io
