#pragma once

// Gives back the room that a container had at its peak. If that throws, nothing has changed.

#include <algorithm>

#include <weft/detail/base/hash_map.hpp>

namespace weft::detail {

/// `room` must be at least the size.
template <class T> void reallocate(Vector<T>& list, std::size_t room) {
    Vector<T> smaller{list.heap()};
    smaller.reserve(room);
    smaller.assign(list);
    list.swap(smaller);
}

/// Whether so many bytes are idle that it is worth an allocation.
constexpr bool is_wasteful(std::size_t held, std::size_t needed) {
    return held > 2 * needed + 1024;
}

/// Keeps room for at least `room` elements.
template <class T> void shrink(Vector<T>& list, std::size_t room = 0) {
    room = std::max(room, list.size());
    // NOLINTNEXTLINE(bugprone-sizeof-expression): elements may be pointers
    if (is_wasteful(list.bytes(), room * sizeof(T))) reallocate(list, room);
}

inline void shrink(HashMap& map) {
    if (!is_wasteful(map.bytes(), map.size() * 3 * sizeof(HashMap::Entry))) return;
    HashMap smaller{map.entries().heap()};
    smaller.reserve(map.size());
    for (const HashMap::Entry& entry : map.entries()) {
        if (entry.key != HashMap::vacant) smaller.put(entry.key, entry.value);
    }
    map = std::move(smaller);
}

}  // namespace weft::detail
