#include "mutation/selection.hpp"

#include <weft/detail/query/cursor.hpp>
#include <weft/detail/query/lookups.hpp>

namespace weft::detail {

void mark_holders(const Graph& graph, const Key& key, SlotSet& marks) {
    const bool aimed = key.pair && key.target != any;
    const Slot target = aimed ? graph.entities.find(key.target) : none;
    if (aimed && target == none) return;
    const auto mark = [&](const Column& id) {
        if (aimed) {
            for_each_edge(graph, id, Side::target, target,
                          [&](EdgeId edge) { marks.set(graph.edges[edge].source()); });
        } else if (const Column* holders = key.pair ? id.outgoing : &id) {
            marks.merge(*holders);
        }
    };
    if (key.first != any) {
        if (key.column != nullptr) mark(*key.column);
    } else if (aimed) {
        graph.for_each_column(target, [&](const Column& index) {
            if (index.role == Role::incoming) mark(*index.owner);
        });
    } else {
        for (const Column* relation : graph.registry.columns) mark(*relation);
    }
}

Selection::~Selection() {
    if (order_ == nullptr) return;
    order_->clear();
    state_.entity_lists.give_back(*order_);
}

void Selection::prepare(const QuerySpec& spec) {
    if (!spec.flags.parents_first) return;
    order_ = &state_.entity_lists.take(state_.heap);
    order_->reserve(query_count(spec));
}

void Selection::take(Pass& pass) {
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            if (order_ == nullptr) {
                marks_.set_word(cursor.page->number, w, cursor.mask[w]);
                continue;
            }
            for (const std::uint32_t bit : SetBits{cursor.mask[w]})
                order_->push_back(cursor.page->handles[w * 64 + bit]);
        }
    }
}

}  // namespace weft::detail
