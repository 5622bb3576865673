#pragma once

#include <cfenv>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <weft/error.hpp>
#include <weft/io_options.hpp>

#include "base/spelling.hpp"

namespace weft::detail::io {

/// How deep values and JSON text may nest. It bounds every recursion in this module.
inline constexpr int max_depth = 256;
/// Offsets into JSON text have 32 bits, and the numbers of its keys 29.
inline constexpr std::uint64_t max_scene_bytes = std::uint64_t{1} << 31U;

/// What the core and the readers keep for one entity, roughly.
inline constexpr std::uint64_t bytes_per_entity = 48;
inline constexpr std::uint64_t bytes_per_link = 32;
inline constexpr std::uint64_t bytes_per_outsider = 64;
/// What the reader of a scene adds to that: a node, its entries in indexes, and its place in lists.
inline constexpr std::uint64_t bytes_per_scene_node = 256;

/// Unwinds from bad data to the entry point, which returns it as a Result.
struct Refusal {
    std::string message;
};

[[noreturn]] void refuse(std::string message);
/// For binary data that passed its checksum but breaks the format's rules.
[[noreturn]] void malformed(std::string_view problem);
void check_depth(int depth);

/// The state of one read: its options, what it has spent, and what it has to report.
class Reading {
public:
    Reading(const LoadOptions& load_options, Unknown automatic);

    /// Counts memory against the limit. Called before the memory is allocated.
    void charge(std::uint64_t count, std::uint64_t size);
    /// Refuses what charge() would, without counting it.
    void afford(std::uint64_t count, std::uint64_t size) const;
    /// Starts the count of memory again, for a second pass over the same data.
    void refund() { memory_ = 0; }
    void charge_entities(std::uint64_t count);
    /// Refuses this many more entities if they are past their limit, without counting them.
    void expect_entities(std::uint64_t count) const;
    /// Repeats are dropped, and so is whatever comes after the first few hundred.
    void note(std::string text);
    /// Notes data that is left out, or refuses it.
    void unknown(const std::string& text, const std::string& advice = {});
    /// False for a problem that it was asked about before, and once notes are being left out.
    bool is_new(const std::string& problem);
    [[nodiscard]] bool refuses_unknown() const { return refuses_unknown_; }

    /// The program's name for a saved component.
    [[nodiscard]] std::string_view current_type(std::string_view saved) const;
    /// The program's name for a saved field of the type that it calls `type`.
    [[nodiscard]] std::string_view current_field(std::string_view type,
                                                 std::string_view saved) const;

    /// For a saved `Type` or `Type.field` that has no place: a clause about the alias or the
    /// migration that was probably meant for it. Empty if there is none.
    [[nodiscard]] std::string alias_advice(std::string_view saved) const;
    /// Says that a saved component is not known, and what to do.
    [[nodiscard]] std::string unknown_type(std::string_view saved) const;

    /// A success that carries the notes.
    Result finish() { return std::move(result_); }

    const LoadOptions& options;

private:
    bool refuses_unknown_;
    std::uint64_t memory_ = 0;
    std::uint64_t entities_ = 0;
    std::unordered_set<std::string> noted_;
    std::unordered_set<std::string> problems_;
    Result result_;
};

/// Runs `work`, and turns a refusal into a failure whose message begins with `subject`.
template <class Work> Result attempt(const std::string& subject, Work work) {
    // A host may flush small numbers to zero, as one linked with -ffast-math does, or round upward.
    std::fenv_t hosts;
    std::fegetenv(&hosts);
    std::fesetenv(FE_DFL_ENV);
    const Finally restore{[&] { std::fesetenv(&hosts); }};
    try {
        return work();
    } catch (const Refusal& refusal) {
        // A place in a text file is spelt name:line:column.
        const bool placed = refusal.message.starts_with(':');
        return Result::failure(subject + (placed ? "" : ": ") + refusal.message);
    } catch (const std::bad_alloc&) {
        return Result::failure(subject + ": memory ran out. Free some and try again.");
    }
}

}  // namespace weft::detail::io
