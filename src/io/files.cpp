// The entry points for saves and scenes. Each read stages all that it finds, and commits
// only once that has succeeded.

#include <weft/io.hpp>

#include "doors/builder_prefabs.hpp"
#include "io/container.hpp"
#include "io/file.hpp"
#include "io/part/arrival.hpp"
#include "io/part/format.hpp"
#include "io/save/format.hpp"
#include "io/scene/scene.hpp"

namespace weft {
namespace detail::io {
namespace {

using Path = std::filesystem::path;

enum class Format : std::uint8_t { binary, json };

std::string name_of(const Path* path, Format format) {
    return path != nullptr ? path_text(*path) : format == Format::json ? "scene" : "save";
}

/// A file, if there is one, or else a block of memory.
struct Input {
    const Path* path;
    Bytes memory{};

    void read_into(Loader& loader, Format format) const {
        const Limits& limits = loader.reading.options.limits;
        const auto file = path != nullptr ? read_file(*path, limits) : std::vector<std::byte>{};
        const Bytes bytes = path != nullptr ? Bytes{file} : memory;
        if (format == Format::json) return read_scene(bytes, loader);
        std::vector<std::byte> unpacked;
        if (is_part(bytes))
            return read_part(unseal(Content::part, bytes, limits, unpacked), loader);
        read_save(unseal(Content::save, bytes, limits, unpacked), loader);
    }
};

Unknown automatic_for(Format format) {
    return format == Format::json ? Unknown::refuse : Unknown::report;
}

Result load_from(World& world, const Input& input, Format format, const LoadOptions& options) {
    const WorldView old{world};
    old.require_idle(format == Format::json ? "load_json" : "load");
    Reading reading{options, automatic_for(format)};
    Loader loader{world, false, reading};
    Result result = attempt(name_of(input.path, format), [&] {
        input.read_into(loader, format);
        for (const ColumnView column : old.resources()) {
            if (column.traits().transient || resource_id(loader.world.column(column.id())) ||
                outlasts_loads(old, column))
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
    Result result = attempt(name_of(input.path, format), [&] {
        if (options.parent && (!world.alive(options.parent) || !is_simulated(options.parent))) {
            refuse("MergeOptions::parent is " + to_string(options.parent) +
                   ", which is dead, local or a component. Give another, or leave it null.");
        }
        loader.default_parent = options.parent;
        input.read_into(loader, format);
        settle_arrivals(loader);
        for (const ColumnView column : loader.world.resources()) {
            reading.note("The resource " + quote(column.name()) +
                         " was left out: merging adds only entities.");
        }
        return reading.finish();
    });
    if (!result) return result;
    HandleMap copies = loader.merge();
    if (options.added != nullptr) {
        options.added->clear();
        for (const auto& entry : copies) options.added->push_back(entry.copy);
    }
    if (options.handles != nullptr) *options.handles = copies;
    follow_living_prefabs(world, copies);
    return result;
}

Result reload_from(World& world, const Input& input, const LoadOptions& options) {
    Reading reading{options, automatic_for(Format::json)};
    Loader loader{world, true, reading};
    std::optional<PrefabReload> reload;
    Result result = attempt(name_of(input.path, Format::json), [&] {
        input.read_into(loader, Format::json);
        settle_arrivals(loader);
        reload.emplace(loader, world);
        if (const std::string problem = reload->plan(); !problem.empty()) refuse(problem + ".");
        if (const std::size_t others = reload->ignored() + loader.world.resources().size()) {
            reading.note("Reloading takes only prefabs, so " + std::to_string(others) +
                         " of the file's entities and resources were left out.");
        }
        return reading.finish();
    });
    if (result) reload->apply();
    return result;
}

/// A file, if there is one, or else a block of memory.
struct Output {
    const Path* path;
    std::vector<std::byte>* memory;

    void put_scene(const std::string& text, Result& result) const {
        if (text.size() >= max_scene_bytes)
            refuse("a JSON scene must be smaller than 2 GiB. Use a binary save.");
        note_size(text.size(), result);
        const Bytes bytes = as_bytes(text);
        if (path != nullptr) return replace_file(*path, bytes, result);
        memory->assign(bytes.begin(), bytes.end());
    }

    void put_binary(Content content, const Payload& payload, int compression,
                    Result& result) const {
        auto sealed = seal(content, payload.bytes.bytes(), compression, payload.version);
        note_size(payload.bytes.size(), result);
        path != nullptr ? replace_file(*path, sealed, result) : memory->swap(sealed);
    }

    static void note_size(std::size_t size, Result& result) {
        if (size <= Limits{}.max_bytes) return;
        result.add_note("It takes " + std::to_string(size) +
                        " bytes, so loading it needs a higher Limits::max_bytes.");
    }
};

Result save_to(const World& world, const Path* path, std::vector<std::byte>* out, Format format,
               int compression = 0) {
    const Output output{path, out};
    return attempt(name_of(path, format), [&] {
        Result result;
        format == Format::json
            ? output.put_scene(write_scene(world, result), result)
            : output.put_binary(Content::save, write_save(world, result), compression, result);
        return result;
    });
}

Result save_part_to(MatchesOf matches, const Output& output, Format format, int compression = 0) {
    return attempt(name_of(output.path, format), [&] {
        Result result;
        WorldPart part{MatchList{matches.query}};
        part.note_omissions(result);
        const bool json = format == Format::json;
        const std::string text = json ? write_scene(part, result) : std::string{};
        const Payload payload{json ? ByteWriter{} : write_part(part, result), 2};
        NewAnchors anchors{part.world, part.take_new_anchors()};
        json ? output.put_scene(text, result)
             : output.put_binary(Content::part, payload, compression, result);
        anchors.keep();
        return result;
    });
}

}  // namespace
}  // namespace detail::io

namespace io = detail::io;

Result detail::save_part(MatchesOf matches, const std::filesystem::path* path,
                         std::vector<std::byte>* out, const SaveOptions& options) {
    return io::save_part_to(matches, {path, out}, io::Format::binary, options.compression);
}

Result detail::save_part_json(MatchesOf matches, const std::filesystem::path* path,
                              std::vector<std::byte>* out) {
    return io::save_part_to(matches, {path, out}, io::Format::json);
}

Result save(const World& world, const std::filesystem::path& path, const SaveOptions& options) {
    return io::save_to(world, &path, nullptr, io::Format::binary, options.compression);
}

Result save(const World& world, std::vector<std::byte>& out, const SaveOptions& options) {
    return io::save_to(world, nullptr, &out, io::Format::binary, options.compression);
}

Result save_json(const World& world, const std::filesystem::path& path) {
    return io::save_to(world, &path, nullptr, io::Format::json);
}

Result save_json(const World& world, std::vector<std::byte>& out) {
    return io::save_to(world, nullptr, &out, io::Format::json);
}

Result load(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return io::load_from(world, {&path}, io::Format::binary, options);
}

Result load(World& world, std::span<const std::byte> data, const LoadOptions& options) {
    return io::load_from(world, {nullptr, data}, io::Format::binary, options);
}

Result load_json(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return io::load_from(world, {&path}, io::Format::json, options);
}

Result load_json(World& world, std::span<const std::byte> data, const LoadOptions& options) {
    return io::load_from(world, {nullptr, data}, io::Format::json, options);
}

Result merge(World& world, const std::filesystem::path& path, const MergeOptions& options) {
    return io::merge_from(world, {&path}, io::Format::binary, options);
}

Result merge(World& world, std::span<const std::byte> data, const MergeOptions& options) {
    return io::merge_from(world, {nullptr, data}, io::Format::binary, options);
}

Result reload_prefabs(World& world, const std::filesystem::path& path, const LoadOptions& options) {
    return io::reload_from(world, {&path}, options);
}

Result reload_prefabs(World& world, std::span<const std::byte> data, const LoadOptions& options) {
    return io::reload_from(world, {nullptr, data}, options);
}

Result merge_json(World& world, const std::filesystem::path& path, const MergeOptions& options) {
    return io::merge_from(world, {&path}, io::Format::json, options);
}

Result merge_json(World& world, std::span<const std::byte> data, const MergeOptions& options) {
    return io::merge_from(world, {nullptr, data}, io::Format::json, options);
}

}  // namespace weft
