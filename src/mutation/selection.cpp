#include "mutation/selection.hpp"

#include <weft/detail/query/cursor.hpp>
#include <weft/detail/query/lookups.hpp>

namespace weft::detail {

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
