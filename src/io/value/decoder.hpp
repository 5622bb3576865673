#pragma once

// Reads values that were saved with one shape into values of another, matching fields by name.

#include <map>

#include "io/value/schema.hpp"

namespace weft::detail::io {

class Decoder {
public:
    /// How one saved shape becomes one of the program's. It is worked out when its first value
    /// arrives, so that shapes that hold themselves are followed no deeper than the data goes.
    struct Plan {
        struct Part {
            /// Null for a field that the program lacks.
            Plan* plan;
            std::size_t offset;
        };
        const SavedShape* saved;
        const Shape* shape;
        /// `Type.field`, for messages.
        std::string place;
        bool ready = false;
        const Migration* migration = nullptr;
        /// One for each saved field; or one for the element, the stand-in or the old type.
        std::vector<Part> parts{};
    };

    Decoder(Reading& reading, EntityMapper map) : reading_(reading), map_(std::move(map)) {}

    Plan& plan(const SavedShape& saved, const Shape& shape, std::string place);
    /// `value` holds the defaults, which stay in the fields that were not saved.
    void decode(ByteReader& in, Plan& plan, void* value, int depth = 0);

private:
    void prepare(Plan& plan);
    void match_fields(Plan& plan);
    [[nodiscard]] const Migration* find_migration(const SavedShape& saved,
                                                  const Shape& shape) const;
    void decode_number(ByteReader& in, const Plan& plan, void* value);
    void decode_list(ByteReader& in, const Plan& plan, void* value, int depth);

    Reading& reading_;
    EntityMapper map_;
    std::map<std::tuple<const SavedShape*, const Shape*, std::string>, Plan> plans_;
};

}  // namespace weft::detail::io
