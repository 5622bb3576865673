#include "schedule/trace.hpp"

#include <algorithm>
#include <vector>

#include "base/spelling.hpp"
#include "base/utf8.hpp"

namespace weft::detail {
namespace {

std::string json_string(std::string_view text) {
    std::string out = "\"";
    for (const char c : valid_utf8(text)) {
        if (static_cast<unsigned char>(c) < 0x20) {
            append_hex(out += "\\u00", {&c, 1});
            continue;
        }
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    return out + '"';
}

// From nanoseconds. By hand, as printf would follow the locale.
std::string microseconds(std::int64_t time) {
    return std::to_string(time / 1000) + '.' + std::to_string(1000 + time % 1000).substr(1);
}

}  // namespace

void Trace::start() {
    entries_.clear();
    text_.clear();
    calibration_ = {};
    ++starts_;
    recording_ = true;
}

void Trace::add(const char* category, std::string_view name, const Interval& interval,
                std::size_t entities) {
    const std::size_t start = text_.size();
    text_.resize_for_overwrite(start + name.size());
    std::ranges::copy(name, text_.data() + start);
    entries_.push_back({category, start, name.size(), interval, entities});
}

std::string Trace::finish() {
    // An interval that holds others comes before them, as viewers expect.
    std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
        return std::pair{a.interval.start, b.interval.end} <
               std::pair{b.interval.start, a.interval.end};
    });
    const double seconds_per_beat = calibration_.seconds_per_beat();
    const auto since_start = [&](Beats time) {
        return static_cast<std::int64_t>(
            to_seconds(time - entries_[0].interval.start, seconds_per_beat) * 1e9);
    };
    std::vector<std::thread::id> threads;
    std::string out = R"({"displayTimeUnit":"ns","traceEvents":[)";
    for (const Entry& entry : entries_) {
        const Interval& interval = entry.interval;
        const auto thread = std::ranges::find(threads, interval.thread) - threads.begin();
        if (thread == std::ssize(threads)) threads.push_back(interval.thread);
        out += &entry == entries_.begin() ? "\n" : ",\n";
        out += R"({"name":)" + json_string(name(entry));
        out += R"(,"cat":")" + std::string{entry.category};
        out += R"(","ph":"X","pid":1,"tid":)" + std::to_string(thread + 1);
        out += R"(,"ts":)" + microseconds(since_start(interval.start));
        out += R"(,"dur":)" + microseconds(since_start(std::max(interval.end, interval.start)) -
                                           since_start(interval.start));
        if (entry.entities != 0)
            out += R"(,"args":{"entities":)" + std::to_string(entry.entities) + '}';
        out += '}';
    }
    out += "\n]}\n";
    discard();
    return out;
}

void Trace::discard() noexcept {
    recording_ = false;
    entries_.release();
    text_.release();
}

}  // namespace weft::detail
