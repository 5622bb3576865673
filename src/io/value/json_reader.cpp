#include <cmath>
#include <limits>

#include "base/reals.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {
namespace {

void store_in_range(Json json, ShapeKind kind, void* value, Integer integer,
                    std::string_view key = {}) {
    if (store_integer(kind, value, integer)) return;
    json.reject((key.empty() ? json.summary() : quote(key)) + " is out of range for " +
                std::string{kind_name(kind)} + ". Write a whole number from " +
                to_text(least_of(kind)) + " to " + to_text(greatest_of(kind)) + ".");
}

void read_integer(Json json, ShapeKind kind, void* value) {
    Integer integer;
    if (json.is(JsonKind::natural) || json.is(JsonKind::negative)) {
        integer = json.integer();
    } else if (json.is(JsonKind::real)) {
        if (std::trunc(json.real()) != json.real()) json.mismatch("a whole number");
        // A larger double may stand for any of several integers.
        if (std::fabs(json.real()) >= 0x1p53) {
            json.reject("the number is out of range for " + std::string{kind_name(kind)} +
                        ", or too large to be exact with a point or an exponent. Write it in plain "
                        "digits, from " +
                        to_text(least_of(kind)) + " to " + to_text(greatest_of(kind)) + ".");
        }
        to_integer(json.real(), integer);
    } else {
        // Tools whose numbers are doubles write 64-bit integers as strings.
        const bool wide = kind == ShapeKind::i64 || kind == ShapeKind::u64;
        if (!wide || !json.is(JsonKind::string) || !parse_integer(json.string(), integer)) {
            json.mismatch("a whole number");
        }
    }
    store_in_range(json, kind, value, integer);
}

/// Reads "NaN:bits", which keeps a NaN's sign and payload.
bool read_exact_nan(std::string_view text, ShapeKind kind, void* value) {
    std::uint64_t bits = 0;
    if (!text.starts_with("NaN:") || !parse_all(text.substr(4), bits, 16)) return false;
    const bool single = bits <= std::numeric_limits<std::uint32_t>::max();
    const auto low = static_cast<std::uint32_t>(bits);
    if (!is_nan(single ? std::bit_cast<float>(low) : std::bit_cast<double>(bits))) return false;
    if (single != (kind == ShapeKind::f32)) {
        return store_real(kind, value, std::numeric_limits<double>::quiet_NaN());
    }
    single ? store_as(value, low) : store_as(value, bits);
    return true;
}

void read_real(Json json, ShapeKind kind, void* value) {
    double number = 0;
    const std::string_view word = json.is(JsonKind::string) ? json.string() : std::string_view{};
    if (json.kind() >= JsonKind::natural && json.kind() <= JsonKind::real) {
        number = json.real();
    } else if (word == "Infinity" || word == "-Infinity") {
        number = std::numeric_limits<double>::infinity() * (word[0] == '-' ? -1 : 1);
    } else if (word == "NaN") {
        number = std::numeric_limits<double>::quiet_NaN();
    } else if (read_exact_nan(word, kind, value)) {
        return;
    } else {
        json.mismatch(R"(a number, "Infinity", "-Infinity" or "NaN")");
    }
    if (store_real(kind, value, number)) return;
    json.reject(json.summary() +
                " is out of range for f32, which ends near 3.4e38. For infinity, " +
                "write \"Infinity\".");
}

std::string read_bytes(Json json, std::string_view wanted) {
    const Json hex = json.size() == 1 ? json.find("hex") : Json{};
    if (!hex) json.mismatch(wanted);
    constexpr std::string_view digits = "a string of pairs of hexadecimal digits";
    if (!hex.is(JsonKind::string) || hex.string().size() % 2 != 0) hex.mismatch(digits);
    std::string bytes(hex.string().size() / 2, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        unsigned char byte = 0;
        if (!parse_all(hex.string().substr(2 * i, 2), byte, 16)) hex.mismatch(digits);
        bytes[i] = static_cast<char>(byte);
    }
    return bytes;
}

bool has_every_key(const Shape& shape, Json object) {
    for (const Json member : object) {
        if (find_field(shape, member.key()) == nullptr) return false;
    }
    return true;
}

}  // namespace

void ValueReader::read(Json json, const Shape& shape, void* value, int depth) {
    if (!migrate(json, {}, shape, value, depth)) read_plain(json, shape, value, depth);
}

void ValueReader::read_component(Json json, std::string_view saved_name, const Shape& shape,
                                 void* value) {
    // Any component takes {} for its defaults.
    if (is_named_enum(shape) && json.is(JsonKind::object) && json.size() == 0) return;
    if (!migrate(json, saved_name, shape, value, 0)) read_plain(json, shape, value, 0);
}

// JSON has no schema, so the keys decide. A nested value has no saved name.
bool ValueReader::migrate(Json json, std::string_view saved_name, const Shape& shape, void* value,
                          int depth) {
    if (reading_.options.migrations.empty() || !json.is(JsonKind::object)) return false;
    const bool renamed = !saved_name.empty() && saved_name != shape.name;
    if (!renamed && has_every_key(behind_codecs(shape), json)) return false;
    for (const Migration& migration : reading_.options.migrations) {
        if (migration.to->name != shape.name || migration.to->size != shape.size ||
            shape.ops == nullptr || (!saved_name.empty() && migration.saved_name != saved_name) ||
            !has_every_key(*migration.from, json)) {
            continue;
        }
        const ScratchValue old{*migration.from};
        read_plain(json, *migration.from, old.get(), depth);
        migration.convert(old.get(), value);
        reading_.note(std::string{shape.name} + " was migrated from an earlier " +
                      quote(migration.saved_name) + ".");
        return true;
    }
    return false;
}

void ValueReader::read_word(Json json, std::string_view text, const Shape& shape, void* value) {
    if (Integer integer; parse_integer(text, integer))
        return store_in_range(json, shape.kind, value, integer, text);
    if (!is_named_enum(shape))
        json.reject("the key " + quote(text) + " is not a whole number, as this map's must be.");
    const auto names = [&] {
        std::vector<std::string_view> all;
        for (const ShapeEnumerator& item : enumerators_in(shape)) all.push_back(item.name);
        return all;
    };
    const auto report = [&](std::string_view name) {
        unknown(json, name, missing_enumerator(reading_, shape, name), names);
    };
    if (!read_enum_names(reading_, shape, value, text, report)) ++dropped_;
}

void ValueReader::reject_length(Json json, std::size_t room) {
    json.reject("the list has " + std::to_string(json.size()) + " items, but there is room for " +
                std::to_string(room) + ".");
}

void ValueReader::read_plain(Json json, const Shape& shape, void* value, int depth) {
    if (is_named_enum(shape)) {
        if (json.is(JsonKind::string)) return read_word(json, json.string(), shape, value);
        if (json.is(JsonKind::null) || json.kind() > JsonKind::string)
            json.mismatch("an enumerator, such as " + quote(shape.enumerators[0].name));
    }
    switch (shape.kind) {
        case ShapeKind::f32:
        case ShapeKind::f64: return read_real(json, shape.kind, value);
        case ShapeKind::boolean:
            json.expect(JsonKind::boolean, "true or false");
            return store_as(value, json.integer().bits != 0);
        case ShapeKind::entity:
            return store_as(value, json.is(JsonKind::null) ? Entity{} : reference_(json));
        case ShapeKind::string: {
            std::string& text = *static_cast<std::string*>(value);
            text = json.is(JsonKind::string) ? std::string{json.string()}
                                             : read_bytes(json, "a string");
            return reading_.charge(text.size(), 1);
        }
        case ShapeKind::opaque: {
            const std::string bytes = read_bytes(json, R"(bytes, as {"hex": "00ff"})");
            if (bytes.size() != shape.size) {
                json.reject("expected " + std::to_string(shape.size) + " bytes, but found " +
                            std::to_string(bytes.size()) + ".");
            }
            bytes.copy(static_cast<char*>(value), bytes.size());
            return;
        }
        case ShapeKind::array:
        case ShapeKind::vector: return read_list(json, shape, value, depth + 1);
        case ShapeKind::record:
            if (json.is(JsonKind::array) && is_positional(shape.name))
                return read_positions(json, shape, value, depth + 1);
            return read_record(json, shape, value, depth + 1);
        case ShapeKind::codec:
            if (shape.container != nullptr) return read_container(json, shape, value, depth + 1);
            if (edit_stand_in(shape, value,
                              [&](void* inner) { read(json, *shape.element, inner, depth); })) {
                return;
            }
            json.reject("the type's codec does not accept " + json.summary() + ".");
        default: read_integer(json, shape.kind, value);
    }
}

void ValueReader::read_list(Json json, const Shape& shape, void* value, int depth) {
    check_depth(depth);
    json.expect(JsonKind::array, "a list");
    const Elements elements = refill(shape, value, json.size(), reading_);
    if (json.size() > elements.size()) reject_length(json, elements.size());
    std::size_t i = 0;
    for (const Json item : json) read(item, *shape.element, elements[i++], depth);
}

void ValueReader::read_record(Json json, const Shape& shape, void* value, int depth) {
    check_depth(depth);
    if (!json.is(JsonKind::object)) {
        std::string wanted = "an object";
        for (std::size_t i = 0; i < std::min<std::size_t>(shape.field_count, 8); ++i) {
            wanted += (i == 0 ? " with fields such as " : ", ") + quote(shape.fields[i].name);
        }
        json.mismatch(shape.field_count == 0 ? "{}" : wanted);
    }
    for (const Json member : json) {
        const std::string_view name = reading_.current_field(shape.name, member.key());
        if (name != member.key() && json.find(name)) {
            member.reject(quote(member.key()) + " is the old name of " + quote(name) +
                          ", which is given too. Remove one.");
        }
        const ShapeField* field = find_field(shape, name);
        if (field != nullptr) {
            read(member, *field->shape, byte_offset(value, field->offset), depth);
        } else {
            unknown(member, name,
                    std::string{shape.name} + " has no field " + quote(name) +
                        reading_.alias_advice(std::string{shape.name} + "." +
                                              std::string{member.key()}),
                    [&] { return field_names(shape); });
        }
    }
}

}  // namespace weft::detail::io
