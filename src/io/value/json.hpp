#pragma once

// Component values to and from JSON.

#include <optional>

#include "io/json/document.hpp"
#include "io/value/values.hpp"

namespace weft::detail::io {

/// Appends valid UTF-8 as a JSON string.
void write_string(std::string& out, std::string_view text);

/// Appends a reference to an entity.
using ReferenceWriter = std::function<void(std::string&, Entity)>;

/// Appends the value on one line, such that reading it gives the same bits.
void write_value(std::string& out, const Shape& shape, const void* value,
                 const ReferenceWriter& reference, int depth = 0);
/// The part of write_value() for a shape with ContainerOps.
void write_container(std::string& out, const Shape& shape, const void* value,
                     const ReferenceWriter& reference, int depth);

class ValueReader {
public:
    ValueReader(Reading& reading, std::function<Entity(Json)> reference)
        : reading_(reading), reference_(std::move(reference)) {}

    /// Overwrites the parts of `value` that the JSON gives.
    void read(Json json, const Shape& shape, void* value, int depth = 0);
    /// As read(), for a component that the file calls `saved_name`.
    void read_component(Json json, std::string_view saved_name, const Shape& shape, void* value);

    /// Rejects a key that the program does not know, or notes it, as the options say.
    template <class Names>
    void unknown(Json json, std::string_view name, const std::string& problem, Names known_names) {
        if (reading_.refuses_unknown()) json.reject(problem + "." + suggest(name, known_names()));
        if (reading_.is_new(problem)) reading_.unknown(problem, suggest(name, known_names()));
    }

private:
    bool migrate(Json json, std::string_view saved_name, const Shape& shape, void* value,
                 int depth);
    void read_plain(Json json, const Shape& shape, void* value, int depth);
    void read_record(Json json, const Shape& shape, void* value, int depth);
    void read_list(Json json, const Shape& shape, void* value, int depth);
    [[noreturn]] static void reject_length(Json json, std::size_t room);
    /// Reads an integer or an enum from text, which `json` holds as its string or its key.
    void read_word(Json json, std::string_view text, const Shape& shape, void* value);

    void read_container(Json json, const Shape& shape, void* value, int depth);
    void read_optional(Json json, const Shape& shape, void* value, int depth);
    void read_variant(Json json, const Shape& shape, void* value, int depth);
    /// Reads a list into a pair or a tuple.
    void read_positions(Json json, const Shape& shape, void* value, int depth);
    void read_entries(Json json, const Shape& shape, void* value, int depth);
    /// False if something was dropped from its key.
    bool read_entry(Json json, bool member, const Shape& shape, void* entry, int depth);

    /// Counts the enumerators and alternatives that were left out.
    std::size_t dropped_ = 0;
    Reading& reading_;
    std::function<Entity(Json)> reference_;
};

}  // namespace weft::detail::io
