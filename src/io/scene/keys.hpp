#pragma once

// Reads the parts of a scene whose keys the format fixes.

#include "doors/view_placement.hpp"
#include "io/json/document.hpp"

namespace weft::detail::io {

/// Rejects an object's keys other than these, and anything but an object.
void check_keys(Json object, std::string_view what, std::initializer_list<std::string_view> keys);
/// A member of an object, or none if it is missing or null.
Json optional_member(Json object, std::string_view key);
/// The same, but a member of another kind is rejected.
Json optional_member(Json object, std::string_view key, JsonKind kind, std::string_view wanted);
Entity read_handle(Json json);
/// False if the key is missing.
bool read_flag(Json object, std::string_view key);
Traits read_traits(Json json);
/// Checks the version and the outermost keys, and returns the list of entities.
Json check_scene(Json root);
/// Without a range of its own, the scene keeps that of `handles`.
Handles read_handles(Json root, Handles handles, Reading& reading);

}  // namespace weft::detail::io
