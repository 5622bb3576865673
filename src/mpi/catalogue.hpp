#pragma once

// The described types of all ranks, in the order of their names. A type's id depends on when a rank
// first used it, so messages give its position here.

#include <unordered_map>

#include "io/value/decoder.hpp"
#include "mpi/site.hpp"

namespace weft::detail::mpi {

struct SharedType {
    std::string name;
    bool symmetric = false;
    /// Null if this rank has not met it.
    ColumnView column{};
    /// A rank that has not.
    int unknown_on = nobody;
    Buffer schema_bytes{};
    std::unique_ptr<io::Schema> schema{};
    io::Decoder::Plan* plan = nullptr;
};

class Catalogue : Pinned {
public:
    explicit Catalogue(const Site& site);

    /// Whether this rank's types have changed since agree().
    [[nodiscard]] bool is_outdated() const { return stamp() != stamp_; }
    /// Collective. Refuses a type whose fields or traits differ between ranks.
    void agree(Team& team);
    /// Refuses a type that cannot be sent if a tree holds it, long before that nears a border.
    void require_sendable_trees() const;

    [[nodiscard]] const std::vector<SharedType>& types() const { return types_; }
    /// Refuses a type that cannot be sent.
    [[nodiscard]] std::uint32_t number(ColumnView column) const;
    [[nodiscard]] const SharedType& read_type(ByteReader& in) const {
        return types_[in.below(types_.size())];
    }

    /// The nth type goes by the handle (first_component_index + n, 1); a transient one or a local
    /// entity by null.
    [[nodiscard]] Entity to_sent(Entity entity) const;
    [[nodiscard]] Entity from_sent(Entity entity) const;

    /// Writes the value's length and its bytes. A tag has none.
    void encode(ByteWriter& out, ColumnView home, const void* value);
    /// Overwrites the described fields.
    void decode(const SharedType& type, Bytes bytes, void* value);

private:
    [[nodiscard]] std::uint64_t stamp() const;
    void merge(const std::vector<Buffer>& lists);
    void prepare(SharedType& type);
    /// For a type that has no number, why its values cannot be sent.
    [[nodiscard]] std::string obstacle(ColumnView column) const;

    const Site& site_;
    std::uint64_t stamp_ = 0;
    std::vector<SharedType> types_;
    /// Only those that can be sent.
    std::unordered_map<Entity, std::uint32_t> numbers_;
    io::EntityMapper to_sent_;
    ByteWriter scratch_;
    LoadOptions unlimited_;
    io::Reading reading_{unlimited_, Unknown::refuse};
    std::optional<io::Decoder> decoder_;
};

/// A value on its way into the world.
struct Incoming {
    Catalogue* catalogue = nullptr;
    /// Null where there is no value.
    const SharedType* type = nullptr;
    Bytes bytes{};

    /// It decodes in place, and refers to this.
    [[nodiscard]] Source source() const;
};

}  // namespace weft::detail::mpi
