#include <cstdlib>

#include "io/handle_runs.hpp"
#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

void write_runs(ByteWriter& out, const std::vector<HandleRun>& runs) {
    out.count(runs.size());
    for (const HandleRun& run : runs) {
        out.entity(run.first);
        out.count(run.count);
        if (run.count > 1)
            out.count(static_cast<std::uint64_t>(std::abs(run.step)) * 2 + (run.step < 0 ? 1 : 0));
    }
}

void read_runs(Parser& parser, std::vector<Entity>& list) {
    ByteReader& in = parser.in;
    for (std::size_t left = in.count(); left != 0; --left) {
        HandleRun run{in.entity(), in.u32()};
        if (run.count > 1) {
            const std::uint64_t step = in.number();
            if (step / 2 > none) malformed("a number is out of range");
            run.step = static_cast<std::int64_t>(step / 2) * (step % 2 != 0 ? -1 : 1);
        }
        append_run(list, run, parser.reading);
    }
}

}  // namespace

std::uint16_t write_handles(ByteWriter& out, WorldView world) {
    const Handles handles = PlacementView{world}.handles();
    const std::vector<HandleRun> runs = free_runs(handles);
    out.count(handles.first_index);
    // No range ends at 0.
    if (!runs.empty()) out.count(0);
    out.count(handles.end_index);
    for (const auto* list : {&handles.free, &handles.unlisted, &handles.ceilings}) {
        if (list == &handles.free && !runs.empty()) {
            write_runs(out, runs);
            continue;
        }
        out.count(list->size());
        for (const Entity entity : *list) out.entity(entity);
    }
    return runs.empty() ? 1 : 2;
}

Handles read_handles(Parser& parser) {
    Handles handles;
    handles.first_index = parser.in.u32();
    handles.end_index = parser.in.u32();
    const bool has_runs = handles.end_index == 0;
    if (has_runs) handles.end_index = parser.in.u32();
    for (auto* list : {&handles.free, &handles.unlisted, &handles.ceilings}) {
        if (list == &handles.free && has_runs) {
            read_runs(parser, *list);
            continue;
        }
        const std::size_t count = parser.in.count();
        parser.reading.charge(count, 64);
        list->resize(count);
        for (Entity& entity : *list) entity = parser.in.entity();
    }
    return handles;
}

}  // namespace weft::detail::io
