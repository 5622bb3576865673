#pragma once

// Some of a world's entities, as a file is to hold them.

#include <set>

#include "doors/view_parts.hpp"
#include "io/bytes.hpp"
#include "io/contents.hpp"

namespace weft::detail::io {

/// What a file says of an entity that it refers to and does not hold.
struct Outsider {
    /// The number is 0 if the entity has none.
    Anchor anchor{};
    /// Empty unless the entity alone had it.
    std::string path{};
    /// Whether the path is among the prefabs.
    bool in_prefab = false;
};

class WorldPart : Pinned {
public:
    explicit WorldPart(MatchList matches);

    [[nodiscard]] const std::vector<Slot>& slots() const { return matches_.slots; }
    /// The place of a slot in slots(), or `none`.
    [[nodiscard]] std::uint32_t position(Slot slot) const;
    /// What a file is to call an ordinary entity: itself, or null if it is dead. One that is not in
    /// the part becomes an outsider.
    Entity mention(Entity entity);
    /// Describes those mentioned, by handle. `written` is the file so far: new anchors follow from
    /// it and from their entities, so that a replay gives the same ones and another world does not.
    std::vector<Outsider> outsiders(Bytes written);
    /// Those that outsiders() made up, for the world to keep once the file is written.
    std::vector<Anchor> take_new_anchors() { return std::move(new_anchors_); }
    void note_omissions(Result& result) const;

    const WorldView world;

private:
    [[nodiscard]] std::string unique_path(Slot slot, bool in_prefab) const;

    MatchList matches_;
    std::set<Entity> mentioned_;
    std::vector<Anchor> new_anchors_;
};

}  // namespace weft::detail::io
