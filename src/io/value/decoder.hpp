#pragma once

// Reads values that were saved with one shape into values of another, matching fields by name.

#include <map>
#include <optional>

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
            std::size_t offset = 0;
            /// Of the field or the alternative in the program's type.
            std::size_t position = 0;
        };
        enum class Way : std::uint8_t {
            direct,
            /// An enum whose names or numbers have changed.
            by_name,
            /// A plain value has become an optional or a variant.
            wrap,
            /// An optional has become a plain value.
            unwrap,
        };
        const SavedShape* saved;
        const Shape* shape;
        /// `Type.field`, for messages.
        std::string place;
        bool ready = false;
        const Migration* migration = nullptr;
        /// One for each saved field; or one for the element, the stand-in or the old type.
        std::vector<Part> parts{};
        Way way = Way::direct;
        /// What the saved enumerators met so far have become; null if they are gone.
        std::map<std::uint64_t, const ShapeEnumerator*> enumerators{};
    };

    Decoder(Reading& reading, EntityMapper map) : reading_(reading), map_(std::move(map)) {}

    Plan& plan(const SavedShape& saved, const Shape& shape, std::string place);
    /// `value` holds the defaults, which stay in the fields that were not saved.
    void decode(ByteReader& in, Plan& plan, void* value, int depth = 0);

private:
    void prepare(Plan& plan);
    void match_fields(Plan& plan, const Shape& record);
    static std::string change_in(const Plan& plan);
    [[noreturn]] void refuse_change(const Plan& plan) const;
    [[nodiscard]] const Migration* find_migration(const SavedShape& saved,
                                                  const Shape& shape) const;
    void decode_number(ByteReader& in, const Plan& plan, void* value);
    void decode_list(ByteReader& in, const Plan& plan, void* value, int depth);
    /// For a record or a tuple. False if something was dropped from its first field.
    bool decode_fields(ByteReader& in, const Plan& plan, void* value, int depth);

    void prepare_enum(Plan& plan) const;
    const ShapeEnumerator* match_enumerator(Plan& plan, std::uint64_t bits);
    void report_enumerator(const Plan& plan, std::string_view name);
    void decode_enum(ByteReader& in, Plan& plan, void* value);

    /// Whether the saved value has more levels of lists than the program's. An optional is one.
    static bool is_deeper_list(const SavedShape& saved, const Shape& shape);
    void prepare_container(Plan& plan);
    void prepare_variant(Plan& plan);
    [[nodiscard]] std::size_t match_alternative(const Shape& variant, std::string_view name,
                                                const SavedShape& saved) const;
    void decode_container(ByteReader& in, const Plan& plan, void* value, int depth);
    void decode_optional(ByteReader& in, const Plan& plan, void* value, int depth);
    void decode_variant(ByteReader& in, const Plan& plan, void* value, int depth);
    void decode_entries(ByteReader& in, const Plan& plan, void* value, int depth);

    /// Counts the enumerators and alternatives that were left out.
    std::size_t dropped_ = 0;
    Reading& reading_;
    EntityMapper map_;
    std::map<std::tuple<const SavedShape*, const Shape*, std::string>, Plan> plans_;
};

}  // namespace weft::detail::io
