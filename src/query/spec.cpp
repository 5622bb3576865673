#include <weft/detail/query/spec.hpp>

#include <algorithm>

#include "query/matcher.hpp"
#include "storage/locals.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

bool is_filter(Test test) { return test >= Test::added && test <= Test::removed; }

void check_id(const Storage& storage, const Key& key, Test test, Access access) {
    const Call call{storage, "query", &key, {}};
    if ((key.type == nullptr && !key.first) ||
        (key.pair && key.target_type == nullptr && !key.target)) {
        call.fail(ErrorCode::invalid_id, " has a null handle in a term. Give it an id, or `any`.");
    }
    if (key.first == any && (!key.pair || is_filter(test) || access != Access::none)) {
        call.fail(ErrorCode::invalid_id, " has a wildcard where it needs a component. Name one.");
    }
    if (test == Test::below && key.target == any) {
        call.fail(ErrorCode::invalid_id,
                  " asks for what is below `any`. For all children, use with<ChildOf>().");
    }
}

}  // namespace

bool sees_ghosts(const QuerySpec& spec) {
    const Column* ghosts = matcher_of(spec.storage()).ghosts;
    return std::ranges::any_of(spec.terms(), [&](const Term& term) {
        return term.key.column == ghosts && !term.key.pair && term.op != Op::exclude &&
               (term.test == Test::holds || is_filter(term.test));
    });
}

void see_hidden(QuerySpec& spec) {
    spec.flags.sees_disabled = spec.flags.sees_prefabs = true;
    if (const Column* ghosts = matcher_of(spec.storage()).ghosts)
        spec.add(key_of(ghosts->id), Op::optional);
}

struct QuerySpec::Spill : Pinned {
    explicit Spill(Storage& world) : storage(world), terms(world.heap), name(world.heap) {}
    ~Spill() {
        for (const Term& term : terms) storage.heap.destroy(term.reader);
    }
    [[nodiscard]] std::string_view name_text() const { return {name.data(), name.size()}; }

    Storage& storage;
    Vector<Term> terms;
    Vector<char> name;
};

void QuerySpec::dispose_spill(Storage& world, void* spill) noexcept {
    world.heap.destroy(static_cast<Spill*>(spill));
}

QuerySpec::QuerySpec(const QuerySpec& other) : flags(other.flags), storage_(other.storage_) {
    if (other.spilled_ == nullptr) {
        count_ = other.count_;
        std::copy_n(other.local_.terms, count_, local_.terms);
    } else if (const auto* theirs = static_cast<const Spill*>(other.spill_.object())) {
        spill().name.assign(theirs->name);
        for (const Term& term : other.terms()) append(term);
    }
}

void QuerySpec::take(QuerySpec& other) noexcept {
    flags = other.flags;
    storage_ = other.storage_;
    count_ = other.count_;
    spilled_ = std::exchange(other.spilled_, nullptr);
    spill_ = std::move(other.spill_);
    if (spilled_ == nullptr) {
        std::copy_n(other.local_.terms, count_, local_.terms);
    } else {
        other.count_ = 0;
        other.storage_ = &vacant_storage();
    }
}

QuerySpec::Spill& QuerySpec::spill() {
    if (spilled_ != nullptr) return *static_cast<Spill*>(spill_.object());
    storage_->require_contents();
    auto* made = storage_->heap.make<Spill>(*storage_);
    WeakWorld owner{storage_, made, dispose_spill, WeakWorld::Kind::query};
    made->terms.reserve(count_ + 1);
    made->terms.assign(local_.terms, count_);
    spill_ = std::move(owner);
    spilled_ = made->terms.data();
    return *made;
}

// Gives a filter a reader of its own: a copy of the term's, if it has one.
void QuerySpec::append(Term term) {
    if (term.reader != nullptr) require_writable("Copying a query with a change filter");
    if (spilled_ == nullptr && count_ < local_limit && !is_filter(term.test)) {
        local_.terms[count_++] = term;
        return;
    }
    Spill& all = spill();
    all.terms.reserve(count_ + 1);
    spilled_ = all.terms.data();
    if (is_filter(term.test)) {
        term.reader = storage_->heap.make<Reader>(matcher_of(*storage_), term, all.name_text());
        term.reader->local = flags.local;
    }
    all.terms.push_reserved(term);
    ++count_;
}

void QuerySpec::add(const Key& key, Op op, Test test, Access access) {
    // A query is often made afresh for each pass, and most terms name a type that is in use.
    Column* column = key.type != nullptr && !key.pair && test == Test::holds && op < Op::alternative
                         ? storage_->cached_column(key)
                         : nullptr;
    if (column == nullptr || column->is_sparse() || column->type->only_pairs ||
        column->id.index() < Registry::first_plain_index || spilled_ != nullptr ||
        count_ == local_limit || (access == Access::write && flags.read_only))
        return add_generally(key, op, test, access);
    local_.terms[count_++] = {{key.type, nullptr, column, column->id, {}, false},
                              op,
                              test,
                              access,
                              true,
                              column,
                              nullptr};
    flags.writes |= access == Access::write;
}

void QuerySpec::add_generally(const Key& given, Op op, Test test, Access access) {
    storage_->require_contents();
    Registry& registry = storage_->registry;
    if (given.type == nullptr || given.pair) check_id(*storage_, given, test, access);
    if (is_filter(test)) require_writable("A change filter");
    if (access == Access::write) require_writable("Mutable access");

    const Key known = flags.read_only ? resolve(*storage_, given) : declare(*storage_, given);
    // A filter hears of a relation's pairs as it is.
    Term term{is_filter(test) || test == Test::ancestor_holds ? known : as_pattern(known), op, test,
              access};
    const Key& key = term.key;
    Column*& column = term.key.column;
    if (column != nullptr && column->role == Role::entity) column = nullptr;
    if (test == Test::parent_holds) {
        term.bits = registry.child_of->outgoing;
        flags.has_parent_term |= op != Op::optional;
    } else if (test == Test::ancestor_holds) {
        Column* relation = registry.find(key.target);
        if (relation != nullptr && relation->role != Role::entity) {
            if (!flags.read_only) registry.open_pairs(*relation);
            term.bits = relation->outgoing;
        }
        if (relation != registry.child_of) prepare_walks(graph_of(*storage_));
        flags.has_up_term |= op != Op::optional;
    } else if (!is_filter(test) && column != nullptr) {
        if (key.pair && !flags.read_only) registry.open_pairs(*column);
        term.bits = key.pair ? column->outgoing : column->is_sparse() ? nullptr : column;
        term.exact = term.bits != nullptr && (!key.pair || term.key.target == any);
    }
    if (is_transitive(known)) prepare_walks(graph_of(*storage_));
    append(term);

    flags.may_follow_chains |=
        test >= Test::below || (test == Test::holds && key.pair && !key.is_wildcard());
    if (!key.pair && op != Op::exclude && test != Test::ancestor_holds) {
        flags.sees_disabled |= column == registry.disabled;
        flags.sees_prefabs |= column == registry.prefab;
    }
    flags.matches_only_locals |=
        op == Op::require && test == Test::holds && !key.pair && is_local_tag(column);
    flags.filtered |= is_filter(test);
    flags.writes |= access == Access::write;
    flags.refines |=
        op >= Op::alternative || (op != Op::optional && !term.exact && test != Test::parent_holds);
}

void QuerySpec::add_any_of(std::span<const Key> keys) {
    for (const Key& key : keys)
        add(key, &key == &keys.back() ? Op::last_alternative : Op::alternative);
}

void QuerySpec::add_any_of(std::span<const Id> ids) {
    if (ids.empty()) {
        storage_->fail(ErrorCode::invalid_argument,
                       "any_of() was given no ids, so nothing could match. Name at least one.");
    }
    for (const Id& id : ids)
        add(key_of(id), &id == &ids.back() ? Op::last_alternative : Op::alternative);
}

void QuerySpec::order_parents_first() {
    require_writable("parents_first()");
    flags.parents_first = true;
}

void QuerySpec::make_local() {
    flags.local = true;
    for (const Term& term : terms()) {
        if (term.reader != nullptr) term.reader->local = true;
    }
}

void QuerySpec::set_name(std::string_view name) {
    spill().name.assign(name.data(), name.size());
    for (const Term& term : terms()) {
        if (term.reader != nullptr) term.reader->set_name(name);
    }
}

void QuerySpec::require_writable(const char* operation) const {
    storage_->require_contents();
    if (!flags.read_only) return;
    storage_->fail(ErrorCode::unsupported,
                   std::string{operation} +
                       " needs to change the world, but the query came from a const World or is a "
                       "system's parameter. Make it from a World that is not const; in a system, "
                       "use Commands, or add the term when adding the system.");
}

}  // namespace weft::detail
