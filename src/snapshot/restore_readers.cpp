// Restores what change filters and watches have pending.

#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"
#include "snapshot/restoration.hpp"

namespace weft::detail {
namespace {

template <class Saved> const Saved* with_serial(const Vector<Saved>& list, std::uint64_t serial) {
    const Saved* found = std::partition_point(
        list.begin(), list.end(), [&](const Saved& saved) { return saved.serial < serial; });
    return found != list.end() && found->serial == serial ? found : nullptr;
}

std::string_view name_of(const Reader& reader) { return {reader.name.data(), reader.name.size()}; }

void load_marks(SlotSet& marks, const Frame& frame, Range range) {
    marks.clear();
    for (const MarkedPage& saved : part_of(frame.marks, range)) {
        // The marks of empty pages mean nothing, and the world may have given those back.
        if (saved.page >= frame.page_groups.size()) return;
        for (std::uint32_t w = 0; w < page_words; ++w)
            marks.set_word(saved.page, w, saved.words[w]);
    }
}

// Transient ids are not restored, so the matches may differ from the saved members. The drains
// report the difference.
void reconcile(WatchState& watch) {
    for (const Page* page : watch.state.slot_table.pages) {
        Word mask[page_words];
        const std::uint32_t words =
            match<page_words>(watch.spec, *page, 0, mask, {.chains = watch.chains});
        const std::uint32_t number = page->number;
        for (std::uint32_t w = 0; w < page_words; ++w) {
            const Word matching = (words >> w & 1U) != 0 ? mask[w] : 0;
            const Word members = watch.members.words(number)[w];
            const Word came = matching & ~members;
            const Word went = members & ~matching;
            watch.entered.set_word(number, w, came & ~watch.exited.words(number)[w]);
            watch.exited.set_word(number, w, went & ~watch.entered.words(number)[w]);
            watch.exited.reset_word(number, w, came);
            watch.entered.reset_word(number, w, went);
            watch.members.set_word(number, w, came);
            watch.members.reset_word(number, w, went);
            watch.member_count = watch.member_count + count_bits(came) - count_bits(went);
        }
    }
}

}  // namespace

// Between worlds, the nth of some readers that are named and built alike stands for the nth.
const SavedReader* Restoration::saved_reader(const Reader& reader) const {
    if (own_) return with_serial(frame_.readers, reader.serial);
    if (reader.name.empty()) return nullptr;
    const auto alike = [&](std::string_view name, const Column* column, const auto& other) {
        return column == reader.column && other.test == reader.test &&
               other.target == reader.target && name == name_of(reader);
    };
    auto earlier = std::count_if(state_.readers.begin(), state_.readers.end(), [&](auto* other) {
        return other->serial < reader.serial && alike(name_of(*other), other->column, *other);
    });
    const SavedReader* found = nullptr;
    for (const SavedReader& saved : frame_.readers) {
        if (frame_.find(saved.id) == nullptr ||
            !alike(frame_.name(saved.name), &column_for(saved.id), saved))
            continue;
        found = &saved;
        if (earlier-- == 0) break;
    }
    return found;
}

const SavedWatch* Restoration::saved_watch(const WatchState& watch) const {
    return own_ ? with_serial(frame_.watches, watch.serial) : nullptr;
}

void Restoration::plan_watches() {
    for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
        if (!frame_.columns[i].traits.transitive) continue;
        prepare_walks(state_);
        for (WatchState* watch : state_.watches) watch->open_chains(plan_.columns[i]);
    }
    for (WatchState* watch : state_.watches) {
        const SavedWatch* saved = saved_watch(*watch);
        watch->dead.reserve(saved != nullptr ? saved->dead.count + saved->reported
                                             : frame_.entities.alive);
    }
}

void Restoration::commit_readers() noexcept {
    for (Reader* reader : state_.readers) {
        if (const SavedReader* saved = saved_reader(*reader)) {
            load_marks(reader->pending, frame_, saved->pending);
        } else {
            reader->start_afresh();
        }
    }
}

// Matching takes every block for one with a holder, so this waits until the pins are gone.
void Restoration::commit_watches() noexcept {
    for (WatchState* watch : state_.watches) {
        const SavedWatch* saved = saved_watch(*watch);
        if (saved == nullptr) {
            watch->start_afresh();
            continue;
        }
        rebuild_chains(*watch);
        load_marks(watch->members, frame_, saved->members);
        load_marks(watch->entered, frame_, saved->entered);
        load_marks(watch->exited, frame_, saved->exited);
        watch->dead.assign(frame_.entity_lists.data() + saved->dead.first, saved->dead.count);
        watch->dead_reported = 0;
        watch->member_count = saved->member_count;
        watch->reported = saved->reported;
        if (has_transients_) reconcile(*watch);
    }
}

}  // namespace weft::detail
