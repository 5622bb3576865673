#pragma once

#include <string>
#include <string_view>
#include <thread>

#include "schedule/records.hpp"

namespace weft::detail {

/// A stretch of time on one thread.
struct Interval {
    Beats start = 0;
    Beats end = 0;
    std::thread::id thread;
};

/// When and where things ran. Only the stepping thread writes to it.
class Trace {
public:
    struct Entry {
        const char* category;
        /// In `text_`, since a system may be gone by the end.
        std::size_t name_start;
        std::size_t name_size;
        Interval interval;
        std::size_t entities;
    };

    explicit Trace(Heap& heap) : entries_(heap), text_(heap) {}

    [[nodiscard]] bool recording() const { return recording_; }
    void start();
    /// `category` must be a literal.
    void add(const char* category, std::string_view name, const Interval& interval,
             std::size_t entities = 0);
    /// Stops, frees the record, and returns it in the Chrome trace format.
    std::string finish();
    /// Stops, and frees the record.
    void discard() noexcept;

    /// Tells one recording from the next.
    [[nodiscard]] std::uint64_t starts() const { return starts_; }
    /// In the order added.
    [[nodiscard]] std::span<const Entry> entries() const {
        return {entries_.data(), entries_.size()};
    }
    [[nodiscard]] std::string_view name(const Entry& entry) const {
        return {text_.data() + entry.name_start, entry.name_size};
    }
    [[nodiscard]] double seconds_per_beat() const { return calibration_.seconds_per_beat(); }

private:
    Vector<Entry> entries_;
    Vector<char> text_;
    Calibration calibration_;
    std::uint64_t starts_ = 0;
    bool recording_ = false;
};

}  // namespace weft::detail
