#include "index/core.hpp"

#include <cmath>
#include <mutex>

#include "query/catch_up.hpp"

namespace weft::detail {
namespace {

void drop_share(Storage& /*storage*/, void* object) noexcept {
    auto* core = static_cast<IndexCore*>(object);
    if (atomic_subtract(core->shares, 1U) == 1) core->destroy();
}

// An index that began in the middle of a loop would not hear of that loop's writes.
void require_no_loop(const Storage& storage) {
    if (atomic_read(storage.busy) == 0 && atomic_read(storage.loops) == 0) return;
    storage.fail(ErrorCode::locked,
                 "An index cannot be made inside a loop, a listener or a system. Make it "
                 "beforehand, or take it as the system's parameter.");
}

IndexCore& share_index(Storage& storage, const IndexSpec& spec, double cell) {
    require_no_loop(storage);
    const Column& column = *declare(storage, spec.component).column;
    for (std::size_t i = 0; column.observers && i < column.observers->trackers.size(); ++i) {
        IndexCore* core = column.observers->trackers[i]->owner;
        if (core == nullptr || core->origin != &spec ||
            (cell != IndexHandle::any_cell && cell != core->cell))
            continue;
        atomic_add(core->shares, 1U);
        return *core;
    }
    IndexCore& core = make_index(storage, spec, cell);
    core.origin = &spec;
    return core;
}

}  // namespace

Word IndexCore::members(std::uint32_t page, std::uint32_t w) const {
    const Registry& registry = storage.registry;
    const Page& home = *storage.slot_table.pages[page];
    return column->word(page, w) & home.live[w] &
           ~(registry.disabled->words(page)[w] | registry.prefab->words(page)[w] |
             home.in_prefab[w]);
}

void IndexCore::page_members(std::uint32_t page, Word* words) const {
    const Page& home = *storage.slot_table.pages[page];
    const Word* held = column->words(page);
    const Word* disabled = storage.registry.disabled->words(page);
    const Word* prefab = storage.registry.prefab->words(page);
    for (std::uint32_t w = 0; w < page_words; ++w) {
        words[w] = (column->rare ? column->word(page, w) : held[w]) & home.live[w] &
                   ~(disabled[w] | prefab[w] | home.in_prefab[w]);
    }
}

void IndexCore::refresh_now() {
    const std::lock_guard guard{lock};
    if (atomic_read(tracker.stale) == 0) return;
    catch_up(tracker, column, [&](bool afresh) { update(afresh); });
}

IndexCore& make_index(Storage& storage, const IndexSpec& spec, double cell) {
    require_no_loop(storage);
    Column& column = *declare(storage, spec.component).column;
    IndexCore& core = spec.kind == IndexKind::hash ? make_hash_index(storage, column, spec.reader)
                      : spec.kind == IndexKind::order
                          ? make_order_index(storage, column, spec.reader)
                          : make_space_index(storage, column, spec);
    Finally undo{[&] { core.destroy(); }};
    core.cell = cell;
    core.tracker.owner = &core;
    for (Column* followed : {&column, storage.registry.disabled, storage.registry.prefab})
        core.tracker.follow(*followed);
    undo.dismiss();
    return core;
}

double checked_cell(const Storage& storage, double cell) {
    if (cell > 0 && std::isfinite(cell)) return cell;
    storage.fail(ErrorCode::invalid_argument,
                 "A spatial index was given a cell whose width is not a positive, finite number. "
                 "The usual radius of a search is a good one.");
}

IndexPulse pulse_of(IndexCore& core) { return {core.tracker.stale, core.tracker.clearings}; }

std::size_t index_size(IndexCore& core) {
    core.refresh();
    return core.size();
}

IndexHandle::IndexHandle(Storage& storage, const IndexSpec& spec, double cell)
    : IndexHandle(share_index(storage, spec, cell)) {}

IndexHandle::IndexHandle(IndexCore& core) noexcept
    : share_(&core.storage, &core, drop_share, WeakWorld::Kind::index) {}

IndexHandle::IndexHandle(const IndexHandle& other) noexcept
    : share_(other.share_.storage(), other.share_.object(), drop_share, WeakWorld::Kind::index) {
    if (auto* core = static_cast<IndexCore*>(share_.object())) atomic_add(core->shares, 1U);
}

void IndexHandle::fail_gone() {
    vacant_storage().fail(ErrorCode::invalid_argument,
                          "This index was moved from, or its world has been destroyed or assigned "
                          "to. Make a new one.");
}

}  // namespace weft::detail
