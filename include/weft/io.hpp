#pragma once

// Checksums, binary saves, JSON scenes and deltas. Link weft::io.
//
// A world reads and writes the types that it knows, by the names given to WEFT_FIELDS. A type in
// use that has no such name is refused, unless it is marked transient; then it is left out.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

// First, as it hides some macros of the host's from the core's headers.
#include <weft/weft.hpp>
// The rest of weft::io.
#include <weft/io_options.hpp>

namespace weft {

/// A hash of the handles, ids, pairs, field values and resources, the same on every platform.
///
/// It ignores padding, placement, the order of links and the order in which types were first used.
/// An error if a type in use is not described. Linear in the size of the world.
[[nodiscard]] std::uint64_t checksum(const World& world);

/// Where two worlds first differ. From diff().
struct Difference {
    /// The lowest handle that differs; null if only resources do.
    Entity entity{};
    /// The component, pair or resource; empty if the entity is in one world only.
    std::string component{};
    /// The path within the value, such as `route[2].x`; empty if the id is in one world only.
    std::string field{};
    /// All of that and the two values, for people to read.
    std::string message{};

    /// Whether the worlds differ.
    explicit operator bool() const { return !message.empty(); }
};

/// Compares all that checksum() covers. An error if a type in use is not described.
[[nodiscard]] Difference diff(const World& first, const World& second);

/// \name Binary saves
/// @{

/// Writes the world to a file, which stays whole, old or new, whatever happens meanwhile.
Result save(const World& world, const std::filesystem::path& path, const SaveOptions& options = {});
/// The same, to memory. `out` is replaced on success.
Result save(const World& world, std::vector<std::byte>& out, const SaveOptions& options = {});

/// Replaces the world's contents with a save's: the same handles, order and next handle.
///
/// Queries, systems and listeners stay connected, as for restore(). A failure changes nothing. An
/// error inside a loop or a listener.
Result load(World& world, const std::filesystem::path& path, const LoadOptions& options = {});
/// The same, from memory.
Result load(World& world, std::span<const std::byte> data, const LoadOptions& options = {});

/// Adds a save's entities under new handles, and redirects their pairs and entity fields. Its
/// resources are left out. Bad input changes nothing. For a saved part, the time does not depend
/// on the size of the world.
Result merge(World& world, const std::filesystem::path& path, const MergeOptions& options = {});
/// The same, from memory.
Result merge(World& world, std::span<const std::byte> data, const MergeOptions& options = {});

/// @}
/// \name JSON scenes
/// As the calls above. A scene keeps handles and values exactly, but not the order of iteration.
/// @{

/// Writes the world as a scene.
Result save_json(const World& world, const std::filesystem::path& path);
/// The same, to memory, in UTF-8.
Result save_json(const World& world, std::vector<std::byte>& out);
/// Replaces the world's contents with a scene's.
Result load_json(World& world, const std::filesystem::path& path, const LoadOptions& options = {});
/// The same, from memory.
Result load_json(World& world, std::span<const std::byte> data, const LoadOptions& options = {});
/// Adds a scene's entities under new handles. A name that the scene lacks is a path in the world.
Result merge_json(World& world, const std::filesystem::path& path,
                  const MergeOptions& options = {});
/// The same, from memory.
Result merge_json(World& world, std::span<const std::byte> data, const MergeOptions& options = {});

/// Makes the world's prefabs like those of the same paths in a scene, adds those that it lacks, and
/// then does as propagate() of <weft/prefab.hpp>. The rest of the scene is left out.
///
/// The prefabs keep their handles, and so do their children, which are matched by name. What no
/// file can hold stays: transient and undescribed components, and skipped members. Bad input
/// changes nothing.
Result reload_prefabs(World& world, const std::filesystem::path& path,
                      const LoadOptions& options = {});
/// The same, from memory.
Result reload_prefabs(World& world, std::span<const std::byte> data,
                      const LoadOptions& options = {});

/// @}

namespace detail {
/// A query, whatever its terms.
struct MatchesOf {
    const QuerySpec& query;
};
/// Each writes to the file, if there is one, and otherwise to `out`.
Result save_part(MatchesOf matches, const std::filesystem::path* path, std::vector<std::byte>* out,
                 const SaveOptions& options);
Result save_part_json(MatchesOf matches, const std::filesystem::path* path,
                      std::vector<std::byte>* out);
}  // namespace detail

/// \name Parts of worlds
/// These write the present matches of a query, without resources, and consume no changes. Once the
/// part is merged, a reference out of it leads to the same entity if that has stayed alive, or else
/// to the one that has its path. Otherwise it is null, and such a pair or tag is left out.
///
/// The world remembers those entities, in a way that is saved and rewound with it and that no
/// checksum covers. So if one has no path, the save fails in a const world or a parallel system.
/// @{

/// Writes the matches to a file, as a binary save.
template <class... Terms>
Result save(const Query<Terms...>& matches, const std::filesystem::path& path,
            const SaveOptions& options = {}) {
    return detail::save_part({detail::Internals::spec(matches)}, &path, nullptr, options);
}
/// The same, to memory. `out` is replaced on success.
template <class... Terms>
Result save(const Query<Terms...>& matches, std::vector<std::byte>& out,
            const SaveOptions& options = {}) {
    return detail::save_part({detail::Internals::spec(matches)}, nullptr, &out, options);
}
/// Writes the matches to a file, as a scene.
template <class... Terms>
Result save_json(const Query<Terms...>& matches, const std::filesystem::path& path) {
    return detail::save_part_json({detail::Internals::spec(matches)}, &path, nullptr);
}
/// The same, to memory, in UTF-8.
template <class... Terms>
Result save_json(const Query<Terms...>& matches, std::vector<std::byte>& out) {
    return detail::save_part_json({detail::Internals::spec(matches)}, nullptr, &out);
}

/// @}
/// \name Deltas
/// @{

/// Writes what has changed since `base` was captured from this world. For an empty Snapshot that
/// is everything. Linear in the size of the world. `out` is replaced on success.
Result make_delta(const World& world, const Snapshot& base, std::vector<std::byte>& out,
                  const DeltaOptions& options = {});

/// Makes a delta's changes through ordinary calls, so listeners and change filters see them.
///
/// It fails, and changes nothing, unless the replica equals the delta's base in all that the delta
/// covers. If a listener throws, the delta is completed and the first exception then propagates. If
/// memory runs out part-way, the changes made so far stay, and the replica needs a fresh start. An
/// error inside a loop or a listener.
Result apply_delta(World& replica, std::span<const std::byte> delta, const Limits& limits = {});

/// @}

}  // namespace weft
