#pragma once

// A scene of prefabs that is edited while the game runs. Link weft::io.

#include <weft/io.hpp>

namespace weft {

/// Calls reload_prefabs() for one file, and knows when that has been saved again.
class PrefabFile {
public:
    /// Reads nothing yet. The world must stay where it is for as long as reload() is called.
    PrefabFile(World& world, std::filesystem::path path, LoadOptions options = {})
        : world_(&world), path_(std::move(path)), options_(std::move(options)) {}

    /// Whether the file is there, and is not the one that was last tried. Cheap enough for each
    /// frame: it reads the file's size and time.
    [[nodiscard]] bool changed() const {
        const Stamp now = stamp();
        return now != Stamp{} && now != tried_;
    }
    /// Loads the prefabs, or updates them and their instances. A bad file changes nothing.
    Result reload() {
        tried_ = stamp();
        return reload_prefabs(*world_, path_, options_);
    }

private:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    [[nodiscard]] Stamp stamp() const {
        std::error_code error;
        const Stamp now{last_write_time(path_, error), file_size(path_, error)};
        return error ? Stamp{} : now;
    }

    World* world_;
    std::filesystem::path path_;
    LoadOptions options_;
    Stamp tried_;
};

}  // namespace weft
