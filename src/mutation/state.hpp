#pragma once

#include <weft/detail/mutation/changes.hpp>

#include "mutation/dispatch.hpp"
#include "mutation/first_exception.hpp"
#include "mutation/newborn.hpp"
#include "mutation/open_change.hpp"
#include "mutation/timeline.hpp"
#include "query/contents.hpp"
#include "query/matcher.hpp"

namespace weft::detail {

/// What a SpawnScope keeps between its steps.
struct SpawnLists {
    /// An id that has listeners or change readers.
    struct News {
        Column* column;
        Slot slot;
        EdgeId edge;
        std::uint64_t serial;
    };
    explicit SpawnLists(Heap& heap) : slots(heap), news(heap), holds(heap), symmetric(heap) {}
    void clear() {
        slots.clear();
        news.clear();
        holds.clear();
        symmetric.clear();
    }
    Vector<Slot> slots;
    Vector<News> news;
    Vector<OpenChange> holds;
    /// The pairs that may lack a counterpart; and once they have been made, those counterparts.
    Vector<News> symmetric;
};

/// Kept between calls, so that compacting every frame allocates nothing.
struct CompactionLists {
    explicit CompactionLists(Heap& heap)
        : examined(heap), grouped(heap), first_pages(heap), pages(heap), movable(heap) {}
    /// A bit for each page that was untidy when the call began.
    Vector<Word> examined;
    Vector<Page*> grouped;
    Vector<std::uint32_t> first_pages;
    Vector<Page*> pages;
    Vector<Word> movable;
};

/// What the calls of destroy_all() under way have selected.
struct DestroySelection {
    explicit DestroySelection(Storage& storage) : marks(storage) {}
    SlotSet marks;
    /// Storage::birth_clock when the marks were last right.
    std::uint64_t clock = 0;
    std::uint32_t users = 0;
};

struct AppliedModule {
    explicit AppliedModule(Heap& heap) : name(heap), place(heap), uses(heap) {}
    Vector<char> name;
    /// The name of its file, and its line.
    Vector<char> place;
    /// Null if its origin is not known.
    void (*declare)() = nullptr;
    IdBlock ids{};
    /// Itself, and the modules that it applies, directly or not.
    Vector<const AppliedModule*> uses;
    bool done = false;
    bool under_way = false;
};

/// A whole world.
struct State : Matcher {
    State(const WorldOptions& world_options, bool throws);
    ~State();

    /// The innermost first.
    OpenChange* open_changes = nullptr;
    /// From serial to Listener.
    HashMap listeners;
    /// Oldest first.
    Vector<WatchState*> watches;
    /// Those with a wildcard for a relation, which any pair may concern.
    Vector<WatchState*> pair_watches;
    /// Of the watches in `pair_watches`.
    LinkAudience pair_audience;
    /// From an entity to the number of terms that name it as a target, in the aimed watches.
    HashMap aimed_at{heap};
    /// The slots that every watch must look at again because an ancestor changed.
    SlotSet unsettled;
    bool has_unsettled = false;
    /// How many chains the watches have.
    std::uint32_t watched_chains = 0;
    Vector<Recipe*> recipes;
    /// For the ids of an untyped spawn.
    Recipe untyped_recipe{heap};
    Guesses guesses{heap};
    Vector<AppliedModule*> modules;
    AppliedModule* applying = nullptr;

    DestroySelection destroy_selection{*this};
    Recycler<SlotSet> selections;
    Recycler<SpawnLists> births;
    Recycler<Vector<HeldId>> held_id_lists;
    Recycler<Vector<Part>> part_lists;
    Recycler<Vector<Column*>> column_lists;
    Recycler<Vector<Entity>> entity_lists;
    Recycler<HashMap> maps;
    CompactionLists compaction;
    Signal on_restore{heap};
    /// Rises with each restore. A frame that has the present number is of the world's own past.
    std::uint64_t branch = 0;
    /// Owns the working memory of restores, once there has been one.
    WeakWorld restore_plan;
    Timeline timeline{heap};
    Dispatch dispatch{heap};
};

inline State& state_of(Storage& storage) { return static_cast<State&>(storage); }
inline const State& state_of(const Storage& storage) { return static_cast<const State&>(storage); }

/// The slot of a living entity. A component is given one if it has none yet, or only a guest's.
Slot place_component(State& state, Entity id);
inline Slot slot_for(State& state, Entity entity) {
    return WEFT_LIKELY(!is_component_id(entity)) ? state.entities.find(entity)
                                                 : place_component(state, entity);
}

/// Whether an entity is on its way out. Accepts any handle.
inline bool is_being_destroyed(const State& state, Entity entity) {
    if (state.entities.dying_count == 0 && state.open_changes == nullptr) return false;
    const Slot slot = state.entities.find(entity);
    return slot != none && state.is_dying(slot);
}

}  // namespace weft::detail
