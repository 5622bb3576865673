// The entry points for saves and scenes. Each read stages all that it finds, and commits
// only once that has succeeded.

#include <weft/io.hpp>

#include "io/container.hpp"
#include "io/file.hpp"
#include "io/save/format.hpp"
#include "io/scene/scene.hpp"

namespace weft {
namespace detail::io {
namespace {

using Path = std::filesystem::path;

enum class Format : std::uint8_t { binary, json };

/// A file or a block of memory, to be read.
class Input {
public:
    explicit Input(const Path& path) : path_(&path) {}
    explicit Input(Bytes bytes) : bytes_(bytes) {}

    [[nodiscard]] std::string name(Format format) const {
        return path_ != nullptr ? path_text(*path_) : format == Format::json ? "scene" : "save";
    }

    void read_into(Loader& loader, Format format) const {
        const Limits& limits = loader.reading.options.limits;
        std::vector<std::byte> file;
        if (path_ != nullptr) file = read_file(*path_, limits);
        const Bytes bytes = path_ != nullptr ? Bytes{file} : bytes_;
        if (format == Format::json) return read_scene(bytes, loader);
        std::vector<std::byte> unpacked;
        read_save(unseal(Content::save, bytes, limits, unpacked), loader);
    }

private:
    const Path* path_ = nullptr;
    Bytes bytes_;
};

Unknown automatic_for(Format format) {
    return format == Format::json ? Unknown::refuse : Unknown::report;
}

Result load_from(World& world, const Input& input, Format format, const LoadOptions& options) {
    const WorldView old{world};
    old.require_idle(format == Format::json ? "load_json" : "load");
    Reading reading{options, automatic_for(format)};
    Loader loader{world, false, reading};
    Result result = attempt(input.name(format), [&] {
        input.read_into(loader, format);
        for (const ColumnView column : old.resources()) {
            if (column.traits().transient || resource_id(loader.world.column(column.id())))
                continue;
            reading.note("The resource " + quote(column.name()) +
                         " is not in the data, so the load removed it. Set it again, or mark it "
                         "transient() to keep it.");
        }
        return reading.finish();
    });
    if (result) loader.replace();
    return result;
}

Result merge_from(World& world, const Input& input, Format format, const MergeOptions& options) {
    Reading reading{options.load, automatic_for(format)};
    Loader loader{world, true, reading};
    Result result = attempt(input.name(format), [&] {
        input.read_into(loader, format);
        for (const ColumnView column : loader.world.resources()) {
            reading.note("The resource " + quote(column.name()) +
                         " was left out: merging adds only entities.");
        }
        return reading.finish();
    });
    if (!result) return result;
    const HandleMap copies = loader.merge();
    if (options.added == nullptr) return result;
    options.added->clear();
    for (const auto& entry : copies) options.added->push_back(entry.copy);
    return result;
}

void note_size(Result& result, std::size_t size) {
    if (size <= Limits{}.max_bytes) return;
    result.add_note("It takes " + std::to_string(size) +
                    " bytes, so loading it needs a higher Limits::max_bytes.");
}

template <class Keep>
Result save_to(const World& world, const std::string& name, const SaveOptions& options, Keep keep) {
    return attempt(name, [&] {
        Result result;
        const auto [payload, version] = write_save(world, result);
        note_size(result, payload.size());
        keep(seal(Content::save, payload.bytes(), options.compression, version), result);
        return result;
    });
}

template <class Keep> Result save_json_to(const World& world, const std::string& name, Keep keep) {
    return attempt(name, [&] {
        Result result;
        const std::string text = write_scene(world, result);
        if (text.size() >= max_scene_bytes)
            refuse("a JSON scene must be smaller than 2 GiB. Use a binary save.");
        note_size(result, text.size());
        keep(as_bytes(text), result);
        return result;
    });
}

}  // namespace
}  // namespace detail::io

namespace io = detail::io;

Result save(const World& world, const std::filesystem::path& path, const SaveOptions& options) {
    return io::save_to(world, io::path_text(path), options, [&](io::Bytes bytes, Result& result) {
        io::replace_file(path, bytes, result);
    });
}

Result save(const World& world, std::vector<std::byte>& out, const SaveOptions& options) {
    return io::save_to(world, "save", options,
                       [&](std::vector<std::byte>&& bytes, Result&) { out = std::move(bytes); });
}

Result save_json(const World& world, const std::filesystem::path& path) {
    return io::save_json_to(world, io::path_text(path), [&](io::Bytes text, Result& result) {
        io::replace_file(path, text, result);
    });
}

Result save_json(const World& world, std::vector<std::byte>& out) {
    return io::save_json_to(world, "scene",
                            [&](io::Bytes text, Result&) { out.assign(text.begin(), text.end()); });
}

Result load(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return io::load_from(world, io::Input{path}, io::Format::binary, options);
}

Result load(World& world, std::span<const std::byte> data, const LoadOptions& options) {
    return io::load_from(world, io::Input{data}, io::Format::binary, options);
}

Result load_json(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return io::load_from(world, io::Input{path}, io::Format::json, options);
}

Result load_json(World& world, std::span<const std::byte> data, const LoadOptions& options) {
    return io::load_from(world, io::Input{data}, io::Format::json, options);
}

Result merge(World& world, const std::filesystem::path& path, const MergeOptions& options) {
    return io::merge_from(world, io::Input{path}, io::Format::binary, options);
}

Result merge(World& world, std::span<const std::byte> data, const MergeOptions& options) {
    return io::merge_from(world, io::Input{data}, io::Format::binary, options);
}

Result merge_json(World& world, const std::filesystem::path& path, const MergeOptions& options) {
    return io::merge_from(world, io::Input{path}, io::Format::json, options);
}

Result merge_json(World& world, std::span<const std::byte> data, const MergeOptions& options) {
    return io::merge_from(world, io::Input{data}, io::Format::json, options);
}

}  // namespace weft
