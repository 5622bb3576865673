#pragma once

// One described value in a file or a packet: settings, a profile, a message. Link weft::io.

#include <weft/io.hpp>

namespace weft {

namespace detail {

template <class T> World world_for_value() {
    static_assert(is_described<T> && !std::is_empty_v<T>,
                  "weft: a value in a file needs fields, and WEFT_FIELDS or a Codec.");
    World world;
    world.component<T>();
    return world;
}

template <class T> World world_with_value(const T& value) {
    World world = world_for_value<T>();
    world.set_resource(value);
    return world;
}

template <class T, class Load> Result take_value(T& value, Load load) {
    World world = world_for_value<T>();
    Result result = load(world);
    if (!result) return result;
    T* found = world.find_resource_mut<T>();
    if (found == nullptr) {
        const std::string name{type_info<T>.label()};
        return Result::failure("The data holds no " + name +
                               ". In JSON, write {\"resources\": {\"" + name + "\": {...}}}.");
    }
    value = std::move(*found);
    return result;
}

}  // namespace detail

/// \name Single values
/// The data is a save or a scene with the value as a resource, so it is converted and checked as
/// those are. `to` and `from` are a path or memory, as for save() and load(). An Entity in the
/// value keeps its bits. A failed load leaves the value as it was.
/// @{

/// Writes a value in binary.
template <class T, class Destination>
Result save_value(const T& value, Destination&& to, const SaveOptions& options = {}) {
    return weft::save(detail::world_with_value(value), to, options);
}
/// Writes a value as JSON.
template <class T, class Destination> Result save_value_json(const T& value, Destination&& to) {
    return weft::save_json(detail::world_with_value(value), to);
}
/// Replaces the value with the one in binary data, which may be a whole world's save.
template <class T, class Source>
Result load_value(T& value, const Source& from, const LoadOptions& options = {}) {
    return detail::take_value(value,
                              [&](World& world) { return weft::load(world, from, options); });
}
/// The same, from JSON. Omitted fields get their defaults.
template <class T, class Source>
Result load_value_json(T& value, const Source& from, const LoadOptions& options = {}) {
    return detail::take_value(value,
                              [&](World& world) { return weft::load_json(world, from, options); });
}

/// @}

}  // namespace weft
