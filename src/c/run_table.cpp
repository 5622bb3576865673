#include "c/run_table.hpp"

#include <algorithm>

namespace weft::c {

RunTable::RunTable(const Query<>& query) {
    for (const detail::ValueTerm& term : detail::value_terms(query)) {
        lane_counts_.push_back(term.lanes);
        pointers_per_run_ += 1 + term.lanes;
    }
}

bool RunTable::take(detail::MatchCursor& matches, bool all) {
    list(matches, all);
    if (listed_.pointers.empty()) return false;
    if (listed_ == held_) return true;
    const std::size_t count = listed_.pointers.size() / pointers_per_run_;
    spans_.resize(std::max(spans_.size(), count));
    fields_.resize(std::max(fields_.size(), count * lane_counts_.size()));
    std::swap(held_, listed_);
    runs_ = {runs_.version + 1, count, spans_.data()};
    describe();
    return true;
}

bool RunTable::equals(detail::MatchCursor& matches) {
    list(matches, true);
    return listed_ == held_;
}

void RunTable::list(detail::MatchCursor& matches, bool all) {
    std::vector<void*>& pointers = listed_.pointers;
    pointers.clear();
    listed_.ancestors.clear();
    while ((all || pointers.empty()) && matches.next_run()) {
        auto* const first = const_cast<Entity*>(matches.entities.data());
        pointers.push_back(first);
        pointers.push_back(first + matches.entities.size());
        for (void* value : matches.values) pointers.push_back(value);
        for (std::size_t term = 0; term < lane_counts_.size(); ++term) {
            void* const* const lanes = matches.fields[term];
            for (std::size_t field = 0; field < lane_counts_[term]; ++field)
                pointers.push_back(lanes != nullptr ? lanes[field] : nullptr);
        }
        for (const Entity ancestor : matches.ancestors) listed_.ancestors.push_back(to_c(ancestor));
    }
}

void RunTable::describe() {
    const std::size_t terms = lane_counts_.size();
    for (std::size_t run = 0; run < runs_.count; ++run) {
        void* const* const pointers = held_.pointers.data() + run * pointers_per_run_;
        void* const** const fields = fields_.data() + run * terms;
        void* const* lanes = pointers + 2 + terms;
        for (std::size_t term = 0; term < terms; ++term) {
            fields[term] = lane_counts_[term] != 0 && lanes[0] != nullptr ? lanes : nullptr;
            lanes += lane_counts_[term];
        }
        const auto* first = static_cast<const weft_entity*>(pointers[0]);
        const auto* end = static_cast<const weft_entity*>(pointers[1]);
        spans_[run] = {static_cast<std::size_t>(end - first),
                       first,
                       terms,
                       pointers + 2,
                       fields,
                       held_.ancestors.empty() ? nullptr : held_.ancestors.data() + run * terms};
    }
}

}  // namespace weft::c
