#pragma once

// A query is a list of terms and nothing else: there is no cache to keep up to date.

#include <span>
#include <string_view>

#include <weft/detail/storage/key.hpp>
#include <weft/detail/storage/storage.hpp>
#include <weft/detail/storage/weak_world.hpp>

namespace weft::detail {

/// How a term's test counts toward a match. An `any_of` group is a run of alternatives.
enum class Op : std::uint8_t { require, exclude, optional, alternative, last_alternative };
enum class Test : std::uint8_t {
    holds,
    parent_holds,
    added,
    changed,
    removed,
    /// A chain of the key's relation, transitive or not, leads to its target.
    below,
    /// A chain leads to a holder of the key's id. The key is no pair: its target is the relation.
    ancestor_holds,
};
enum class Access : std::uint8_t { none, read, write };

struct Term {
    Key key;
    Op op = Op::require;
    Test test = Test::holds;
    Access access = Access::none;
    // QuerySpec fills in the rest.
    /// Whether `bits` decides the test alone.
    bool exact = false;
    /// A column, dense and lasting, whose bit the test needs; null if there is none.
    const Column* bits = nullptr;
    /// For a change filter.
    Reader* reader = nullptr;
};

class QuerySpec {
public:
    /// A `read_only` query registers nothing and changes nothing.
    QuerySpec(const Storage& storage, bool read_only) : storage_(const_cast<Storage*>(&storage)) {
        flags.read_only = read_only;
    }
    /// The copy's change filters start from where the original's are.
    QuerySpec(const QuerySpec& other);
    QuerySpec(QuerySpec&& other) noexcept : storage_(other.storage_) { take(other); }
    QuerySpec& operator=(QuerySpec other) noexcept {
        take(other);
        return *this;
    }
    ~QuerySpec() = default;

    void add(const Key& key, Op op, Test test = Test::holds, Access access = Access::none);
    void add_any_of(std::span<const Key> keys);
    void add_any_of(std::span<const Id> ids);
    void order_parents_first();
    /// Puts the change filters, present and future, outside the simulation.
    void make_local();
    /// Names the change filters, present and future, so that a save can keep their state.
    void set_name(std::string_view name);

    [[nodiscard]] Storage& storage() const { return *storage_; }
    [[nodiscard]] std::span<const Term> terms() const {
        return {spilled_ != nullptr ? spilled_ : local_.terms, count_};
    }
    /// An error if the query came from a const world.
    void require_writable(const char* operation) const;

    /// The disposer of a WeakWorld::Kind::query.
    static void dispose_spill(Storage& world, void* spill) noexcept;

    /// What the terms add up to.
    struct Flags {
        bool read_only = false;
        bool parents_first = false;
        bool sees_disabled = false;
        bool sees_prefabs = false;
        bool filtered = false;
        bool writes = false;
        /// Some term, other than a Parent, needs more than its `bits`.
        bool refines = false;
        bool has_parent_term = false;
        /// Some term needs, or may come to need, a walk along chains of pairs.
        bool may_follow_chains = false;
        bool has_up_term = false;
        /// Set by make_local().
        bool local = false;
        /// It requires the tag Local.
        bool matches_only_locals = false;
    } flags;

private:
    struct Spill;
    static constexpr std::uint32_t local_limit = 12;

    void take(QuerySpec& other) noexcept;
    Spill& spill();
    void append(Term term);
    WEFT_NOINLINE void add_generally(const Key& given, Op op, Test test, Access access);

    Storage* storage_;
    std::uint32_t count_ = 0;
    /// The terms of a long query, or of one with change filters, are in the world's memory.
    const Term* spilled_ = nullptr;
    WeakWorld spill_;
    union Local {
        Local() {}  // NOLINT(modernize-use-equals-default): leaves the terms unwritten
        Term terms[local_limit];
    } local_;
};

/// The key of a Test::ancestor_holds.
constexpr Key key_through(Key held, const Key& relation) {
    held.target_type = relation.type;
    held.target = relation.first;
    return held;
}

/// The term's key with all that the world knows of it now.
inline Key current_key(const Storage& storage, const Term& term) {
    const Key& key = term.key;
    return key.column != nullptr && (!key.pair || key.target) ? key : resolve(storage, key);
}

/// Null if the world does not know the term's id.
WEFT_INLINE const Column* column_of(const Storage& storage, const Term& term) {
    return WEFT_LIKELY(term.key.column != nullptr) ? term.key.column
                                                   : resolve(storage, term.key).column;
}

}  // namespace weft::detail
