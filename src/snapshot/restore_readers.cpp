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

// The marks of local entities stay.
void load_marks(const State& state, SlotSet& marks, const Frame& frame, Range range) {
    if (state.entities.local_alive == 0) marks.clear();
    for (auto number = marks.next_page(0); number != none; number = marks.next_page(number + 1)) {
        const Page& page = *state.slot_table.pages[number];
        if (!page.local || page.count == 0) marks.forget_page(number);
    }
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
    for_each_mismatch(watch, [&](std::uint32_t number, std::uint32_t w, Word came, Word went) {
        watch.entered.set_word(number, w, came & ~watch.exited.words(number)[w]);
        watch.exited.set_word(number, w, went & ~watch.entered.words(number)[w]);
        watch.exited.reset_word(number, w, came);
        watch.entered.reset_word(number, w, went);
        watch.members.set_word(number, w, came);
        watch.members.reset_word(number, w, went);
        watch.member_count = watch.member_count + count_bits(came) - count_bits(went);
    });
}

// The frame's dead come first, and then the local ones that are still to be reported.
void load_dead(WatchState& watch, std::span<const Entity> saved) {
    Vector<Entity>& dead = watch.dead;
    std::size_t kept = 0;
    for (std::size_t i = std::exchange(watch.dead_reported, 0); i < dead.size(); ++i) {
        if (dead[i].is_local()) dead[kept++] = dead[i];
    }
    dead.resize_for_overwrite(kept + saved.size());
    std::copy_backward(dead.begin(), dead.begin() + kept, dead.end());
    std::ranges::copy(saved, dead.begin());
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
        return other->serial < reader.serial && !other->local &&
               alike(name_of(*other), other->column, *other);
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
        if (watch->local) continue;
        const SavedWatch* saved = saved_watch(*watch);
        const std::size_t locals = state_.entities.locals != nullptr
                                       ? watch->dead.size() + state_.entities.local_alive
                                       : 0;
        watch->dead.reserve(locals + (saved != nullptr ? saved->dead.count + saved->reported
                                                       : frame_.entities.alive));
    }
}

void Restoration::commit_readers() noexcept {
    for (Reader* reader : state_.readers) {
        if (reader->local) continue;
        const SavedReader* saved = saved_reader(*reader);
        load_marks(state_, reader->pending, frame_, saved != nullptr ? saved->pending : Range{});
        if (saved == nullptr) reader->mark_holders(false);
    }
}

// Matching takes every block for one with a holder, so this waits until the pins are gone.
void Restoration::commit_watches() noexcept {
    for (WatchState* watch : state_.watches) {
        if (watch->local) {
            unsettle(*watch);
            continue;
        }
        const SavedWatch* saved = saved_watch(*watch);
        if (saved == nullptr) {
            watch->start_afresh();
            continue;
        }
        rebuild_chains(*watch);
        load_marks(state_, watch->members, frame_, saved->members);
        load_marks(state_, watch->entered, frame_, saved->entered);
        load_marks(state_, watch->exited, frame_, saved->exited);
        load_dead(*watch, part_of(frame_.entity_lists, saved->dead));
        watch->member_count = saved->member_count;
        watch->reported = saved->reported;
        // The saved counts are of the local entities that there were then.
        if (state_.entities.locals != nullptr) {
            watch->member_count = watch->members.count();
            watch->reported = watch->member_count - watch->entered.count() + watch->exited.count();
        }
        if (has_transients_) reconcile(*watch);
    }
}

}  // namespace weft::detail
