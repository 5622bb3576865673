#pragma once

// The table of components in a save or a delta. Their ids depend on the program, so the data calls
// the nth of them by the handle (first_component_index + n, 1).

#include "io/contents.hpp"
#include "io/value/decoder.hpp"

namespace weft::detail::io {

/// Writes the body of a save or a delta, and lists the components that it mentions.
class Writer : Pinned {
public:
    explicit Writer(const Contents& contents);

    /// The component's position in the table.
    std::uint32_t type(Entity component);
    /// An ordinary entity or a component, as an id or in a field.
    void entity(Entity entity) { body.entity(map_(entity)); }
    /// Writes nothing for a tag.
    void value(ColumnView home, const void* value) {
        if (const Shape* shape = home.value_shape()) encode(body, *shape, value, map_);
    }
    void value(const IdView& id) {
        id.with_value([&](const void* held) { value(id.home, held); });
    }
    /// The schema, the table and the body.
    [[nodiscard]] ByteWriter finish();
    /// After finish(), the lowest version of the format that has the schema.
    [[nodiscard]] std::uint16_t version() const { return version_; }

    /// One of a rising list of slots. `after` is the one before it, or `none`.
    void slot(Slot slot, Slot after = none) {
        body.count(in_file(slot) - (after == none ? first_page * page_slots : in_file(after) + 1));
    }

    ByteWriter body;
    /// If set, it translates every handle but a component's and the wildcard.
    EntityMapper ordinary;
    /// As Parser::first_page.
    std::uint32_t first_page = 0;
    /// The number that each of the world's pages has in a file, which leaves out the local ones.
    /// Empty if they are the same.
    std::vector<std::uint32_t> page_numbers;

private:
    [[nodiscard]] Slot in_file(Slot slot) const {
        return page_numbers.empty() ? slot
                                    : page_numbers[page_of(slot)] * page_slots + offset_of(slot);
    }

    const Contents& contents_;
    EntityMapper map_;
    std::uint16_t version_ = 1;
    std::vector<ColumnView> types_;
    std::unordered_map<Entity, std::uint32_t> positions_;
};

struct SavedType {
    std::string_view name;
    /// Null for a tag.
    const SavedShape* shape = nullptr;
    /// Null if the program lacks it.
    ColumnView column;
    /// Made for the first value.
    Decoder::Plan* plan = nullptr;
    bool reported = false;
};

/// Reads the schema and the table, and then helps to read the body.
class Parser : Pinned {
public:
    Parser(Bytes payload, WorldView of, Reading& reading);

    SavedType& type() { return types_[in.below(types_.size())]; }
    /// Null for an ordinary handle.
    SavedType* type_of(Entity saved);
    /// The program's handle for a saved one. Null, and reported, for a component that it lacks.
    Entity translate(Entity saved);
    Entity entity() { return translate(in.entity()); }
    /// Whether the type's data has a place in the program. If not, that is reported.
    bool accepts(SavedType& type);

    /// Reads a value saved as `type` into one of `home`'s type, or past it if they are not the same
    /// component. Either may be null, for a tag.
    void value(ByteReader& from, SavedType* type, ColumnView home, void* value);
    /// Reads past a value that has no place.
    void skip_value(const SavedType* type);

    const WorldView world;
    ByteReader in;
    Reading& reading;
    /// If set, translate() passes it every handle but a component's.
    EntityMapper ordinary;
    /// The world's page for the first of a save's. It is 1 where that one is too full for page 0.
    std::uint32_t first_page = 0;

private:
    Schema schema_;
    Decoder decoder_;
    std::vector<SavedType> types_;
};

/// The names of the world's described components.
std::vector<std::string_view> type_names(WorldView world);

/// Of a relation and a target, the one whose type a saved pair's value has; or null.
inline SavedType* saved_home(SavedType* relation, SavedType* target) {
    if (relation != nullptr && relation->shape != nullptr) return relation;
    return target != nullptr && target->shape != nullptr ? target : nullptr;
}

}  // namespace weft::detail::io
