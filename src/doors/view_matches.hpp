#pragma once

// A query's matches, for callers that cannot give it a callback.

#include <optional>

#include "doors/view.hpp"

namespace weft::detail {

inline WorldView view_of(const Query<>& query) {
    return WorldView{&Internals::spec(query).storage()};
}

/// A term that gives a value.
struct ValueTerm {
    Id id;
    bool writes;
    bool optional;
    /// The number of arrays that its values are split over; 0 if they are whole.
    std::size_t lanes;
};
std::vector<ValueTerm> value_terms(const Query<>& query);

/// Appends the matches after the first `skipped`, up to `most`, and returns how many there are in
/// all. It counts and skips a word at a time, and consumes no changes.
std::size_t list_matches(Query<> query, bool hidden_too, std::size_t skipped, std::size_t most,
                         std::vector<Entity>& out);

/// How many of the matches, hidden ones too, lie before a slot.
std::size_t count_matches_before(Query<> query, Slot slot);
/// The terms that have `any` in a pair, as collect_pairs() numbers them.
std::vector<Id> wildcard_terms(const Query<>& query);

/// Query::each_raw() or spans_raw() turned inside out. It allocates only when it is made.
class MatchCursor : Pinned {
public:
    MatchCursor(const Query<>& query, bool by_runs);

    /// Moves to the next match or run, and starts a pass if none is under way. False at its end.
    bool next();
    void end_pass() { walk_.reset(); }
    /// Whether the structure has changed under a pass by runs, as only a teardown can make it.
    [[nodiscard]] bool is_broken() const {
        return walk_ && walk_->runs && walk_->pass.storage.version != walk_->seen;
    }

    std::span<const Entity> entities;
    /// For each ValueTerm, an array of whole values or else a list of arrays. Null where absent.
    std::vector<void*> values;
    std::vector<void* const*> fields;

private:
    struct Walk : Pinned {
        Walk(const QuerySpec& spec, std::uint32_t purpose)
            : pass(spec, purpose), seen(pass.storage.version) {}
        Pass pass;
        EntityCursor matches{pass};
        std::optional<RunCursor> runs;
        Version seen;
    };
    struct Place {
        const Term* term;
        /// Set if the values lie in this column's blocks.
        const Column* paged;
        /// Where its pointers start in `lanes_`, under the `fields` layout.
        std::size_t first_lane;
    };
    void show(const Page& page, std::uint32_t begin, std::uint32_t end);

    const QuerySpec& spec_;
    bool by_runs_;
    std::vector<Place> places_;
    std::vector<void*> lanes_;
    std::optional<Walk> walk_;
};

}  // namespace weft::detail
