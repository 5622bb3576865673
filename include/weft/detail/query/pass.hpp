#pragma once

#include <weft/detail/query/spec.hpp>

namespace weft::detail {

struct Chain;
struct Order;

/// What a pass does besides matching.
struct Purpose {
    enum : std::uint32_t {
        /// Nothing: it consumes no changes and keeps no order.
        inspect = 0,
        /// It consumes what its change filters report, and honours parents_first.
        visit = 1,
        /// Mutable terms count as written.
        write = 2,
        /// The caller's loop checks Parent terms itself, which saves reading each parent twice.
        defer_parents = 4,
        /// Cursors give whole pages even where matches are few.
        whole_pages = 8,
        /// It ignores parents_first and borrows no chains, and so allocates nothing.
        any_order = 16,
        /// The caller has an order of its own, which takes the place of parents_first.
        own_order = 32,
    };
};

/// One run of a query. It counts as a loop, and one or more Cursors do its work.
class Pass : Pinned {
public:
    Pass(const QuerySpec& query, std::uint32_t purpose);
    ~Pass();

    /// Says that every match was visited, so that the change filters drop all they had pending.
    void complete() { completed_ = true; }
    /// Whether every parent in the world is known to pass the query's Parent terms.
    [[nodiscard]] bool parents_hold() const { return parents_hold_ && storage.version == version_; }

    /// Those of the terms that follow a relation to any depth; null if there are none.
    [[nodiscard]] Chain* chains() const { return chains_; }
    /// For an `any_order` pass of a watch's query.
    void use_chains(Chain* of_watch) { chains_ = of_watch; }

    const QuerySpec& spec;
    Storage& storage;

private:
    friend class Cursor;
    friend class SortedPass;
    /// What leads the search to the places that may match.
    enum class Lead : std::uint8_t { pages, column, id, changes, sources, chain };
    static constexpr std::uint32_t source_limit = 256;

    /// Returns the number of words that the pass expects to look at.
    std::size_t choose_lead();
    bool gather_sources(const Term& term);
    bool gather_chain(const Term& term, std::size_t words);
    /// A slot from `from` on, before which nothing matches, or `none`. Sets `lone` if the next
    /// candidate after it probably lies in another word.
    Slot seek(Slot from, bool& lone);

    std::uint64_t clock_;
    Version version_;
    Order* order_ = nullptr;
    Chain* chains_ = nullptr;
    Lead lead_ = Lead::pages;
    bool completed_ = false;
    /// Whether the change filters are this pass's: a pass nested in one of the same query only
    /// looks.
    bool consumes_ = false;
    bool records_writes_ = false;
    /// Whether an index may have to know of those writes before their batch has ended.
    bool lists_batches_ = false;
    bool defers_parents_ = false;
    bool parents_hold_ = false;
    bool whole_pages_;
    const Term* lead_term_ = nullptr;
    std::uint32_t source_count_ = 0;
    std::uint64_t sources_serial_ = 0;
    /// For Lead::sources, sorted.
    Slot sources_[source_limit];
};

}  // namespace weft::detail
