#include "io/handle_runs.hpp"

#include <charconv>
#include <cstdlib>

#include "base/spelling.hpp"

namespace weft::detail::io {

std::vector<HandleRun> free_runs(const Handles& handles) {
    std::vector<HandleRun> runs;
    if (!handles.past_a_peak) return runs;
    for (const Entity handle : handles.free) {
        HandleRun* run = runs.empty() ? nullptr : &runs.back();
        if (run != nullptr && run->count == 1)
            run->step = std::int64_t{handle.index()} - run->first.index();
        if (run != nullptr && handle.generation() == run->first.generation() &&
            handle.index() == run->first.index() + run->count * run->step) {
            ++run->count;
        } else if (runs.size() < handles.free.size() / 4) {
            runs.push_back({handle});
        } else {
            return {};
        }
    }
    return runs;
}

void append_run(std::vector<Entity>& list, const HandleRun& run, Reading& reading) {
    const std::uint64_t reach = static_cast<std::uint64_t>(std::abs(run.step)) * (run.count - 1);
    if (run.count == 0 || (run.count > 1 && run.step == 0) ||
        reach > (run.step < 0 ? run.first.index() : none - run.first.index()))
        refuse("the handle " + handle_text(run.first) +
               " starts a run of indexes that cannot exist.");
    reading.charge(run.count, 64);
    for (std::uint32_t i = 0; i < run.count; ++i) list.push_back(run[i]);
}

bool parse_run(std::string_view text, HandleRun& run) {
    std::uint32_t stride = 1;
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
        const char* end = text.data() + text.size();
        const auto read = std::from_chars(text.data() + slash + 1, end, stride);
        if (read.ec != std::errc{} || read.ptr != end || stride == 0) return false;
        text = text.substr(0, slash);
    }
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos) return false;
    const std::optional<Entity> first = parse_handle(text.substr(0, dots));
    const std::optional<Entity> last = parse_handle(text.substr(dots + 2));
    if (!first || !last) return false;
    run.first = *first;
    const std::int64_t reach = std::int64_t{last->index()} - run.first.index();
    run.step = reach < 0 ? -std::int64_t{stride} : std::int64_t{stride};
    run.count = static_cast<std::uint32_t>(reach / run.step + 1);
    return run.count != 0 && run[run.count - 1] == *last;
}

std::string run_text(const HandleRun& run) {
    if (run.count == 1) return handle_text(run.first);
    return handle_text(run.first) + ".." + handle_text(run[run.count - 1]) +
           (std::abs(run.step) != 1 ? "/" + std::to_string(std::abs(run.step)) : "");
}

}  // namespace weft::detail::io
