#pragma once

// A query's matches, for callers that cannot give it a callback.

#include <optional>

#include <weft/detail/index/sorted_pass.hpp>

#include "doors/view.hpp"
#include "doors/view_weak.hpp"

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
    /// The relation that an Up term follows; otherwise null.
    Entity up;
};
std::vector<ValueTerm> value_terms(const Query<>& query);
/// Adds the term `Up<const component, relation>`.
void add_up_term(Query<>& query, Entity component, Entity relation, bool optional);

/// Appends the matches after the first `skipped`, up to `most`, and returns how many there are in
/// all. It counts and skips a word at a time, and consumes no changes.
std::size_t list_matches(Query<> query, bool hidden_too, std::size_t skipped, std::size_t most,
                         std::vector<Entity>& out);
/// The same, for as many of the first as fit.
std::size_t list_matches(const Query<>& query, std::span<Entity> out);

/// How many of the matches, hidden ones too, lie before a slot.
std::size_t count_matches_before(Query<> query, Slot slot);
/// The terms that have `any` in a pair, as collect_pairs() numbers them.
std::vector<Id> wildcard_terms(const Query<>& query);

/// Query::each_raw() or spans_raw() turned inside out. It allocates only when it is made.
class MatchCursor : Pinned {
public:
    MatchCursor(const Query<>& query, bool by_runs);

    /// Has later passes go one match at a time, as sorted() and grouped() order them. Either the
    /// component, which the query must require, or the relation may be null.
    void sort(Entity component, const char* field, Entity relation);
    /// Whether filters and indexes stay right if the caller takes all of a pass's runs before it
    /// looks at any.
    [[nodiscard]] bool can_run_ahead() const;
    /// Starts a pass by runs that consumes no changes and counts as no write. False, with no pass,
    /// if its runs might not be those of an ordinary one.
    bool begin_inspection();
    [[nodiscard]] bool is_in_pass() const { return walk_ || sorted_; }

    /// Moves to the next match or run, and starts a pass if none is under way. False at its end.
    bool next();
    /// The same, for a pass by runs, which at its end stays open until end_pass().
    bool next_run();
    void end_pass() {
        walk_.reset();
        sorted_.reset();
    }
    /// Whether the structure has changed under a pass by runs, as only a teardown can make it.
    [[nodiscard]] bool is_broken() const {
        return walk_ && walk_->runs && walk_->pass.storage.version != walk_->seen;
    }

    std::span<const Entity> entities;
    /// For each ValueTerm, an array of whole values or else a list of arrays. Null where absent.
    std::vector<void*> values;
    std::vector<void* const*> fields;
    /// Empty unless there is an Up term. Then, for each ValueTerm, where its value is from.
    std::vector<Entity> ancestors;

private:
    struct Walk : Pinned {
        Walk(const QuerySpec& spec, std::uint32_t purpose)
            : pass(spec, purpose), seen(pass.storage.version) {}
        Pass pass;
        EntityCursor matches{pass};
        std::optional<RunCursor> runs;
        Version seen;
    };
    struct SortedWalk : Pinned {
        SortedWalk(const QuerySpec& spec, IndexCore& order, std::uint32_t purpose)
            : run(std::in_place, spec, order, purpose), weak(WorldView{&spec.storage()}, this) {}
        void leave(WorldView /*world*/) noexcept { run.reset(); }

        std::optional<SortedPass> run;
        /// It is newer than the pass's share of the order, so a teardown ends the pass first.
        WeakView weak;
    };
    struct Place {
        const Term* term;
        /// Set if the values lie in this column's blocks.
        const Column* paged;
        /// Where its pointers start in `lanes_`, under the `fields` layout.
        std::size_t first_lane;
    };
    void begin(std::uint32_t purpose);
    void show(const Pass& pass, const Page& page, std::uint32_t begin, std::uint32_t end);
    void show_ancestor(const Pass& pass, std::size_t term, Slot slot);
    void show_lanes(std::size_t term, const Block& block, std::uint32_t offset);

    const QuerySpec& spec_;
    bool by_runs_;
    std::vector<Place> places_;
    std::vector<void*> lanes_;
    std::optional<Walk> walk_;
    /// The order keeps their addresses.
    Key sorted_by_{};
    Key grouped_by_{};
    std::optional<IndexHandle> order_;
    std::optional<SortedWalk> sorted_;
};

}  // namespace weft::detail
