#pragma once

#include "c/boundary.hpp"
#include "doors/view_matches.hpp"

namespace weft::c {

/// The weft_runs of a cursor. It allocates only when it has more runs than ever before.
class RunTable {
public:
    explicit RunTable(const Query<>& query);

    /// Takes the next run, or with `all` the rest, and leaves the pass open. False if none is left.
    bool take(detail::MatchCursor& matches, bool all);
    /// Whether the rest of the pass is just what it holds.
    bool equals(detail::MatchCursor& matches);
    [[nodiscard]] const weft_runs& runs() const { return runs_; }

private:
    /// For each run: where its handles begin and end, each whole value, and then each field.
    struct Addresses {
        bool operator==(const Addresses&) const = default;
        std::vector<void*> pointers;
        std::vector<weft_entity> ancestors;
    };
    void list(detail::MatchCursor& matches, bool all);
    void describe();

    /// For each value, the arrays that it is split over; 0 if it is whole.
    std::vector<std::size_t> lane_counts_;
    std::size_t pointers_per_run_ = 2;
    Addresses held_;
    Addresses listed_;
    std::vector<weft_span> spans_;
    std::vector<void* const*> fields_;
    weft_runs runs_{};
};

}  // namespace weft::c
