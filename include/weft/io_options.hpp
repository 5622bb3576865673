#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <weft/fields.hpp>

namespace weft {

class HandleMap;

/// How much outside data may ask for. Input past a limit is refused, and changes nothing.
struct Limits {
    /// The size of the input, both as stored and after decompression.
    std::uint64_t max_bytes = std::uint64_t{1} << 30U;
    /// The number of entities, with those that prefab instances expand to.
    std::uint64_t max_entities = 50'000'000;
    /// The memory that the input unfolds into, by estimate.
    std::uint64_t max_memory = std::uint64_t{4} << 30U;
};

/// A rename: `{"Hp", "Health"}` for a component, `{"Health.points", "hp"}` for a field.
struct Alias {
    /// The name in old files. A field's follows the present name of the type that holds it.
    std::string saved{};
    /// The name in this program.
    std::string current{};
};

namespace detail {
struct MigrationSteps {
    std::string saved_name;
    const Shape* from;
    const Shape* to;
    std::function<void(const void*, void*)> convert;
};
}  // namespace detail

/// A conversion from an earlier form of a type. Made by migration().
using Migration = detail::MigrationSteps;

/// Loads what was saved as `saved_name` with the fields of `Old`, and calls
/// `convert(const Old&, New&)` on a default New. It applies to components and to nested types,
/// but never to data that already has New's name and fields.
template <class Old, class New, class Convert>
[[nodiscard]] Migration migration(std::string saved_name, Convert convert) {
    static_assert(detail::has_fields<Old> && detail::is_described<New>,
                  "Both types of a migration need WEFT_FIELDS.");
    static_assert(std::is_default_constructible_v<Old>,
                  "The old type of a migration needs a default constructor.");
    return {std::move(saved_name), detail::shape_of<Old>(), detail::shape_of<New>(),
            [convert = std::move(convert)](const void* from, void* to) {
                convert(*static_cast<const Old*>(from), *static_cast<New*>(to));
            }};
}

/// What to do with a component or a field that the program does not know.
enum class Unknown {
    automatic,  ///< `refuse` for JSON, where it is likely a typo; `report` for binary data.
    report,     ///< Leave it out, and say so in Result::notes().
    refuse,     ///< Fail.
};

/// Options for reading a save or a scene.
struct LoadOptions {
    /// Renamed components and fields.
    std::vector<Alias> aliases{};
    /// Types that changed by more than names and widths.
    std::vector<Migration> migrations{};
    /// What to do with data that has no place in this program.
    Unknown unknown = Unknown::automatic;
    /// Lower these for input from strangers.
    Limits limits{};
};

/// Options for adding a save or a scene to a world.
struct MergeOptions {
    /// How to read it.
    LoadOptions load{};
    /// If given, it is refilled with the new handles on success.
    std::vector<Entity>* added = nullptr;
    /// If given, it is replaced on success with a map from the handles in the file to the new ones.
    HandleMap* handles = nullptr;
    /// If given, a living entity that gets as its children those that would have no parent.
    Entity parent{};
};

/// Options for binary saves.
struct SaveOptions {
    /// 0 for none, or a Zstandard level from 1 (fastest) to 19 (smallest).
    int compression = 0;
};

/// What a delta covers. The replica may differ from the sender in all else.
struct DeltaOptions {
    /// The components, tags, relations and resources to send; all of them if empty.
    std::vector<Entity> components{};
    /// The lowest index of the entities to send.
    std::uint32_t first_index = 0;
    /// One past their highest index.
    std::uint32_t end_index = 0xFFFFFFFFU;
    /// As in SaveOptions.
    int compression = 0;
};

}  // namespace weft
