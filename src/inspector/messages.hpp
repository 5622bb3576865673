#pragma once

// Reads the arguments of requests, and writes the JSON of replies.

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/reals.hpp"
#include "doors/view.hpp"
#include "io/json/document.hpp"

namespace weft::detail::inspector {

using io::Json;
using io::JsonKind;
using io::refuse;

/// These refuse the request if the member is missing or of another kind.
Json member(Json object, std::string_view key, JsonKind kind);
std::string_view text_member(Json object, std::string_view key);
/// Also refuses an entity that has died.
Entity entity_member(const World& world, Json object, std::string_view key);
/// Zero if it is missing.
std::uint32_t count_member(Json object, std::string_view key);

/// False if it is missing.
bool flag_member(Json object, std::string_view key);
/// The member `entity`; null, which stands for the resources, if it is missing.
Entity subject_of(const World& world, Json request);
/// The member `component`, paired with `target` if that is there.
Id id_of(const World& world, Json request);
/// What wins if a component and an entity have one name.
enum class Sought { entity, component };
/// What a person typed for an entity: a handle, a path or a component's name.
Entity read_entity(const World& world, std::string_view text, Sought sought = Sought::entity);

/// What an entity holds; for a null one, a resource.
IdView find_held(WorldView world, Entity entity, Id id);
/// The relations that have a pair, by id.
std::vector<Entity> relations_in_use(WorldView world);

/// At most `limit` bytes of text, cut between characters and marked if cut.
std::string shortened(std::string_view text, std::size_t limit);

/// Writes one JSON object. A value in a list has an empty key.
class Writer {
public:
    Writer& text(std::string_view key, std::string_view value);
    /// As text(), for what may be of any length and is only shown.
    Writer& label(std::string_view key, std::string_view value) {
        return text(key, shortened(value, 200));
    }
    Writer& handle(std::string_view key, Entity value) { return text(key, to_string(value)); }
    Writer& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
    /// An object with the entity's handle and, if it has one, its name.
    Writer& link(std::string_view key, const World& world, Entity entity);
    Writer& null(std::string_view key) { return raw(key, "null"); }
    /// The number must be finite.
    template <class Number> Writer& number(std::string_view key, Number value) {
        if constexpr (std::is_floating_point_v<Number>) {
            return raw(key, real_text(value));
        } else {
            return raw(key, std::to_string(value));
        }
    }
    template <class Fill> Writer& object(std::string_view key, Fill fill) {
        return nest(key, "{", '}', fill);
    }
    template <class Fill> Writer& list(std::string_view key, Fill fill) {
        return nest(key, "[", ']', fill);
    }
    [[nodiscard]] std::string finish() const { return out_ + '}'; }

private:
    Writer& raw(std::string_view key, std::string_view json);
    template <class Fill> Writer& nest(std::string_view key, const char* open, char close, Fill f) {
        raw(key, open);
        f();
        out_ += close;
        return *this;
    }

    std::string out_ = "{";
};

/// A component's name, an entity's Name, or else the handle.
std::string name_of(const World& world, Entity entity);
/// `Health`, or `(Likes, bob)`.
std::string name_of(const World& world, Id id);

}  // namespace weft::detail::inspector
