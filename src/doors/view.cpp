#include "doors/view.hpp"

#include <algorithm>

#include <weft/schedule.hpp>

#include "relations/local_links.hpp"
#include "schedule/scheduler.hpp"
#include "snapshot/anchors.hpp"

namespace weft::detail {

bool ColumnView::has_simulated_holders() const {
    return !id().is_local() && next_simulated_page(*column_, 0) != none;
}

bool ColumnView::has_simulated_links() const {
    if (!has_links() || id().is_local()) return false;
    const Graph& graph = graph_of(*column_->storage);
    const Column& sources = *column_->outgoing;
    const auto is_between_others = [&](EdgeId edge) { return !has_local_end(graph, edge); };
    for (Slot slot = sources.next_holder(0); slot != none; slot = sources.next_holder(slot + 1)) {
        if (search_edges(graph, *column_, Side::source, slot, is_between_others) != none)
            return true;
    }
    return false;
}

std::vector<ColumnView> WorldView::resources() const {
    std::vector<ColumnView> found{state_->registry.resources.begin(),
                                  state_->registry.resources.end()};
    for (const TypeInfo* hidden : {&type_info<Anchors>, &type_info<AnchorLog>})
        std::erase(found, ColumnView{state_->registry.find(*hidden)});
    return found;
}

std::vector<ColumnView> WorldView::columns_of(Slot slot) const {
    std::vector<const Column*> found;
    state_->for_each_column(slot, [&](const Column& held) {
        if (held.is_id()) found.push_back(&held);
    });
    std::ranges::sort(found, [](const Column* a, const Column* b) { return comes_before(*a, *b); });
    return {found.begin(), found.end()};
}

std::vector<IdView>& IdList::of(Slot slot) {
    held_.clear();
    ids_.clear();
    list_held_ids(state_of(world_), slot, held_);
    for (const HeldId held : held_) {
        const ColumnView column{held.column};
        ids_.push_back(held.edge != none ? world_.link_at(column, held.edge)
                                         : plain_id(column, slot));
    }
    return ids_;
}

std::size_t concurrency_of(const Schedule& schedule) {
    const Executor* executor = Internals::scheduler(schedule).executor;
    return executor != nullptr ? executor->concurrency() : 1;
}

}  // namespace weft::detail
