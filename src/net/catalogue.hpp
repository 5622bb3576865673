#pragma once

// The types that a link carries. A publisher makes the list from its options and describes it, and
// a replica makes the same list from that description.

#include <unordered_map>

#include "doors/view_tracked.hpp"
#include "net/packet.hpp"
#include "net/value_format.hpp"

namespace weft::detail::net {

struct SentType {
    explicit SentType(ColumnView of);

    ColumnView column;
    /// What the format was made from. A plugin's reload can put another in the column.
    const Shape* shape;
    std::uint32_t type_version;
    ValueFormat format;
    /// Whether entities' values of it are sent; and whether the world's one is.
    bool on_entities = false;
    bool resource = false;
    /// Only a publisher knows these. Disabled and Prefab are implied unless listed, and then make
    /// no entity published.
    bool implied = false;
    bool owner_only = false;
};

class Catalogue : Pinned {
public:
    static constexpr std::size_t most_types = 4096;

    /// A publisher's. Refuses options that make no sense.
    Catalogue(WorldView world, const PublisherOptions& options);
    /// A replica's. Refuses types that differ from the world's. Decoding passes each ordinary
    /// handle through `to_local`, and lets one value unfold into `most_bytes`.
    Catalogue(WorldView world, Bytes description, io::EntityMapper to_local,
              std::size_t most_bytes);

    [[nodiscard]] const std::vector<SentType>& types() const { return types_; }
    [[nodiscard]] const SentType& type_of(ValueKey key) const { return types_[key / 2]; }
    [[nodiscard]] Bytes description() const { return description_; }
    /// The position of a type, or `none`.
    [[nodiscard]] std::uint32_t find(Entity id) const;
    /// The key of the pairs of ChildOf. No value has it if those are not sent.
    [[nodiscard]] ValueKey parent_key() const { return parent_key_; }
    /// The size of each value with this key; `none` if they differ.
    [[nodiscard]] std::uint32_t fixed_size(ValueKey key) const { return sizes_[key]; }
    /// Whether each type is still the one that it was made for.
    [[nodiscard]] bool is_current() const;

    /// Packets call the nth type by the handle (first_component_index + n, 1), and any other type
    /// or a local entity null. These two leave other handles as they are.
    [[nodiscard]] Entity to_sent(Entity entity) const;
    [[nodiscard]] Entity from_sent(Entity entity) const;
    /// The type of a pair's value; null if it has none. The target is as sent.
    [[nodiscard]] const SentType* home(const SentType& relation, Entity target) const;

private:
    SentType& add(WorldView world, Entity id);
    void finish(WorldView world, io::Decoder* decoder);

    std::vector<SentType> types_;
    std::unordered_map<Entity, std::uint32_t> positions_;
    std::vector<std::uint32_t> sizes_;
    std::vector<std::byte> description_;
    ValueKey parent_key_ = pairs_key(most_types);
    LoadOptions limits_;
    io::Reading reading_{limits_, Unknown::refuse};
    std::optional<io::Decoder> decoder_;
};

/// Calls `visit(Entity target, const SentType* home, Bytes value)` for each of an entity's pairs of
/// one relation.
template <class Visit>
void for_each_pair(const Catalogue& catalogue, const SentType& relation, Bytes pairs, Visit visit) {
    for (ByteReader in{pairs}; !in.rest().empty();) {
        const Entity target = in.entity();
        const SentType* home = catalogue.home(relation, target);
        visit(target, home, home != nullptr ? in.raw(in.number()) : Bytes{});
    }
}

/// The target of an entity's pair of ChildOf, as sent; or null.
inline Entity parent_in(const Catalogue& catalogue, const Values& values) {
    const Encoded* pairs = values.find_present(catalogue.parent_key());
    return pairs != nullptr ? ByteReader{pairs->bytes()}.entity() : Entity{};
}

}  // namespace weft::detail::net
