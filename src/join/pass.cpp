#include <weft/detail/join/pass.hpp>

#include <weft/detail/query/lookups.hpp>

#include "join/search.hpp"

namespace weft::detail {
namespace {

/// Where one of a solution's values is.
struct ValuePlace {
    Entity subject;
    Key key;
};

const JoinTerm& nth_value(const JoinSpec& spec, std::size_t n) {
    if (n >= spec.values.size()) {
        spec.storage.fail(ErrorCode::invalid_argument,
                          "A Match was asked for value " + std::to_string(n) +
                              ", but its join gives " + std::to_string(spec.values.size()) +
                              ". They are numbered from 0.");
    }
    return spec.terms[spec.values[n]];
}

ValuePlace value_place(const JoinSpec& spec, const JoinTerm& term, const Entity* row) {
    const auto [subject, id, target] = term.places;
    ValuePlace place{
        subject.kind == TermPlace::Kind::variable ? row[subject.variable] : term.subject,
        term.key.column != nullptr && !term.key.pair ? term.key : resolve(spec.storage, term.key)};
    if (target.kind == TermPlace::Kind::variable) place.key.target = row[target.variable];
    return place;
}

}  // namespace

std::size_t count_solutions(const JoinHandle& join, std::size_t enough) {
    JoinSpec& spec = join.spec();
    JoinSearch& search = spec.take_search();
    const Finally give_back{[&] { spec.give_back(search); }};
    return search.count(join.fixed, enough);
}

JoinPass::JoinPass(const JoinHandle& join)
    : width(join.spec().variable_count()),
      spec_(join.spec()),
      storage_(spec_.storage),
      loop_(&storage_),
      found_at_(storage_.version),
      search_(&spec_.take_search()) {
    Finally undo{[&] { spec_.give_back(*search_); }};
    storage_.fix_newborn();
    search_->collect(join.fixed);
    next_ = search_->solutions.begin();
    end_ = search_->solutions.end();
    // The callback may destroy the Join.
    spec_.retain();
    undo.dismiss();
}

JoinPass::~JoinPass() {
    spec_.give_back(*search_);
    spec_.release();
}

bool JoinPass::skip_stale() {
    for (; !search_->still_holds(row); row = next_, next_ += width) {
        if (next_ == end_) return false;
    }
    return true;
}

Entity JoinPass::variable(std::string_view name) const { return row[spec_.variable(name)]; }

void JoinPass::fail_no_variable(std::size_t number) const {
    storage_.fail(ErrorCode::invalid_argument, "A Match was asked for variable " +
                                                   std::to_string(number) + ", but its join has " +
                                                   std::to_string(width) +
                                                   ". Get the number from Join::variable().");
}

void* JoinPass::value(std::size_t n, Access access) const {
    const JoinTerm& term = nth_value(spec_, n);
    if (access == Access::write && term.access != Access::write) {
        storage_.fail(ErrorCode::invalid_argument,
                      "A Match was asked for " + spell_term(spec_, term) +
                          " to write, but its join only reads that. Use writes(), or 'mut'.");
    }
    const auto [subject, key] = value_place(spec_, term, row);
    if (!subject || (key.pair && !key.target) || value_column(storage_, key) == nullptr)
        return nullptr;
    void* found = key.pair ? nullptr : value_at_hand(storage_, subject, key.first);
    if (found == nullptr) found = find_raw(storage_, "value", subject, key);
    if (found != nullptr && access == Access::write && (key.column->hooks & Hook::written) != 0)
        note_write(spec_.storage, subject, key);
    return found;
}

void JoinPass::read(std::size_t n, void* to) const {
    const auto [subject, key] = value_place(spec_, nth_value(spec_, n), row);
    read_value(storage_, "read", subject, key, to);
}

}  // namespace weft::detail
