#ifdef WEFT_C_HAS_IO

#include <algorithm>

#include <weft/io.hpp>

#include "c/query.hpp"
#include "c/snapshot.hpp"

using namespace weft;
using namespace weft::c;

namespace {

static_assert(WEFT_UNKNOWN_REPORT == static_cast<int>(Unknown::report) &&
              WEFT_UNKNOWN_REFUSE == static_cast<int>(Unknown::refuse));

std::filesystem::path path_in(const char* utf8) { return reinterpret_cast<const char8_t*>(utf8); }

std::span<const std::byte> bytes_in(const void* data, std::size_t size, const char* name) {
    return array(static_cast<const std::byte*>(data), size, name);
}

bool is_json(std::uint32_t format) {
    if (format > WEFT_FORMAT_JSON)
        refuse_argument("There is no such format. Use WEFT_FORMAT_BINARY or WEFT_FORMAT_JSON.");
    return format == WEFT_FORMAT_JSON;
}

// `write(bytes)` leaves them alone unless it succeeds.
template <class Write> void fill(weft_buffer& buffer, Write write) {
    require_success(write(buffer.bytes));
    detail::Finally undo{[&] { buffer.bytes.clear(); }};
    buffer.bytes.push_back(std::byte{0});
    undo.dismiss();
}

Limits limits_in(const weft_limits* optional) {
    const weft_limits given = optional != nullptr ? read_struct(optional, "limits") : weft_limits{};
    Limits limits;
    if (given.max_bytes != 0) limits.max_bytes = given.max_bytes;
    if (given.max_entities != 0) limits.max_entities = given.max_entities;
    if (given.max_memory != 0) limits.max_memory = given.max_memory;
    return limits;
}

// Calls `read(source, is_json, LoadOptions)` with the path or the bytes.
template <class Read> void read_input(const weft_load_desc* desc, Read read) {
    const weft_load_desc given = read_struct(desc, "desc");
    if ((given.path == nullptr) == (given.data == nullptr))
        refuse_argument("Both or neither of `path` and `data` are set. Give one.");
    if (given.unknown > WEFT_UNKNOWN_REFUSE)
        refuse_argument("There is no such choice for `unknown`. Use a WEFT_UNKNOWN_.");
    LoadOptions options;
    options.unknown = static_cast<Unknown>(given.unknown);
    options.limits = limits_in(given.limits);
    for (const weft_alias& alias : array(given.aliases, given.alias_count, "aliases"))
        options.aliases.push_back(
            {required(alias.saved, "saved"), required(alias.current, "current")});

    const bool json = is_json(given.format);
    const Result thrown = given.path != nullptr
                              ? read(path_in(given.path), json, options)
                              : read(bytes_in(given.data, given.size, "data"), json, options);
    if (given.notes != nullptr) {
        std::string notes;
        for (const std::string& note : thrown.notes()) notes += note + '\n';
        write_text(*given.notes, notes);
    }
    require_success(thrown);
}

// The source is a world or a query.
template <class Saved> void write_output(const Saved& source, const weft_save_desc* desc) {
    const weft_save_desc given = read_struct(desc, "desc");
    if ((given.path == nullptr) == (given.buffer == nullptr))
        refuse_argument("Both or neither of `path` and `buffer` are set. Give one.");
    const bool json = is_json(given.format);
    if (json && given.compression != 0)
        refuse_argument("JSON is not compressed. Leave `compression` zero.");
    const auto write = [&](auto&& to) {
        return json ? save_json(source, to) : save(source, to, {given.compression});
    };
    if (given.buffer != nullptr) return fill(*given.buffer, write);
    require_success(write(path_in(given.path)));
}

}  // namespace

weft_status weft_save(const weft_world* world, const weft_save_desc* desc) {
    return guarded(__func__, [&] { write_output(world_of(world), desc); });
}

weft_status weft_save_part(const weft_query* query, const weft_save_desc* desc) {
    return guarded(__func__, [&] { write_output(*query_of(query), desc); });
}

weft_status weft_merge_part(weft_world* world, const weft_load_desc* desc, weft_entity parent,
                            weft_buffer* handles) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        HandleMap made;
        read_input(desc, [&](const auto& from, bool json, const LoadOptions& how) {
            const MergeOptions options{.load = how, .handles = &made, .parent = from_c(parent)};
            return json ? merge_json(target, from, options) : merge(target, from, options);
        });
        give_handles(handles, made);
    });
}

weft_status weft_load(weft_world* world, const weft_load_desc* desc) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        read_input(desc, [&](const auto& from, bool json, const LoadOptions& options) {
            return json ? load_json(target, from, options) : load(target, from, options);
        });
    });
}

weft_status weft_merge(weft_world* world, const weft_load_desc* desc, weft_buffer* added) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        std::vector<Entity> handles;
        read_input(desc, [&](const auto& from, bool json, const LoadOptions& how) {
            const MergeOptions options{how, &handles};
            return json ? merge_json(target, from, options) : merge(target, from, options);
        });
        if (added != nullptr) write_bytes(*added, std::as_bytes(std::span{handles}));
    });
}

weft_status weft_reload_prefabs(weft_world* world, const weft_load_desc* desc) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        read_input(desc, [&](const auto& from, bool json, const LoadOptions& options) {
            if (!json) refuse_argument("Prefabs are reloaded from JSON. Set `format` to that.");
            return reload_prefabs(target, from, options);
        });
    });
}

weft_status weft_checksum(const weft_world* world, uint64_t* checksum) {
    return guarded(__func__, [&] {
        std::uint64_t& out = result(checksum, "checksum");
        out = weft::checksum(world_of(world));
    });
}

weft_status weft_diff(const weft_world* first, const weft_world* second, weft_buffer* text) {
    return guarded(__func__, [&] {
        write_text(*required(text, "text"), diff(world_of(first), world_of(second)).message);
    });
}

weft_status weft_make_delta(const weft_world* world, const weft_snapshot* base,
                            const weft_delta_desc* desc, weft_buffer* delta) {
    return guarded(__func__, [&] {
        const weft_delta_desc given =
            desc != nullptr ? read_struct(desc, "desc") : weft_delta_desc{};
        DeltaOptions options;
        for (const weft_entity id : array(given.components, given.component_count, "components"))
            options.components.push_back(from_c(id));
        options.first_index = given.first_index;
        if (given.end_index != 0) options.end_index = given.end_index;
        // A level that does not fit an int must still be refused.
        options.compression =
            static_cast<int>(std::clamp<std::int64_t>(given.compression, INT32_MIN, INT32_MAX));
        fill(*required(delta, "delta"), [&](std::vector<std::byte>& out) {
            return make_delta(world_of(world), required(base, "base")->state, out, options);
        });
    });
}

weft_status weft_apply_delta(weft_world* world, const void* delta, size_t size,
                             const weft_limits* limits) {
    return guarded(__func__, [&] {
        require_success(
            apply_delta(world_of(world), bytes_in(delta, size, "delta"), limits_in(limits)));
    });
}

#endif
