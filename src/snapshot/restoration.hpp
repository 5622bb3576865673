#pragma once

// A restore has three stages. Planning does all the allocating and copy-constructing, and leaves
// the world as it was apart from spare memory and types newly known. Committing cannot fail. Then,
// with the world whole again, the values that it has lost are destroyed.

#include "snapshot/archive.hpp"
#include "snapshot/bequests.hpp"

namespace weft::detail {

/// The plan. The world keeps it between restores, for its memory.
struct RestorePlan : Pinned {
    /// What is known of one of the world's columns.
    struct Binding {
        /// Null if the frame does not know the id.
        const SavedColumn* saved;
        /// Whether its holders are the world's to keep, as the frame left them out.
        bool transient;
        /// How many of its pairs are carried over.
        std::uint32_t carried_pairs;
    };
    struct Place {
        Column* column;
        std::uint32_t page;
    };
    /// Replaces what one column has in one page.
    struct Step {
        Column* column;
        std::uint32_t page;
        /// Null to leave it empty.
        const Chunk* chunk;
        /// Where the new values wait: in one of `blocks`, or from here on in `made`.
        std::size_t staged;
    };
    /// A whole value in its column's pool.
    struct Cell {
        Column* home;
        void* value;
    };
    struct PairValue {
        EdgeId edge;
        void* value;
    };
    struct Resource {
        Column* column;
        const Chunk* chunk;
        /// Memory of its own, if the present resource's cannot be used.
        void* allocated;
        /// Otherwise a copy, unless it is trivial, and raw memory to exchange it through.
        void* copy;
        void* transit;
    };
    /// A transient component whose entity changes its slot, or is gone if `to` is `none`.
    struct Move {
        Column* column;
        Slot from;
        Slot to;
        /// Where the value waits: a block of `blocks`, or its cell.
        void* parked;
    };
    /// A transient or local pair, with the slots that its ends will have.
    struct CarriedPair {
        Column* relation;
        Slot source;
        Slot target;
        std::uint64_t serial;
        void* value;
        Column* home;
    };
    /// A component that local entities have as a target and the frame does not place.
    struct Guest {
        Entity id;
        Slot slot;
    };
    /// A bit for a local() filter or watch.
    struct Mark {
        SlotSet* set;
        Slot slot;
    };
    /// An entity that the frame lacks, and that a local() watch or its drains take for a member.
    struct Departure {
        WatchState* watch;
        Entity entity;
        bool member;
        bool reported;
    };
    struct OldPair {
        Entity source;
        Entity target;
        const void* value;
    };
    /// The pairs that a local() filter hears of, in `old_pairs`, sorted.
    struct PairReport {
        Reader* reader;
        Range before;
    };

    explicit RestorePlan(Heap& world) : heap(world) {}

    Heap& heap;
    /// The world's column for each of the frame's, and its group for each of the frame's.
    Vector<Column*> columns{heap};
    Vector<Group*> groups{heap};
    /// By Column::position, which pins keep from changing.
    Vector<Binding> bindings{heap};
    Vector<Column*> pinned_columns{heap};
    Vector<Place> pinned_blocks{heap};
    /// The frame's EntityTable::far_records.
    HashMap far_records{heap};
    Vector<Word> changed_records{heap};
    Vector<std::uint32_t> counts{heap};

    Vector<Step> steps{heap};
    /// Blocks in no page. Whatever values they hold at the end are destroyed.
    Vector<Block*> blocks{heap};
    /// Destroyed if the restore fails.
    Vector<Cell> made{heap};
    /// Destroyed if it succeeds.
    Vector<Cell> lost{heap};
    Vector<PairValue> pair_values{heap};
    Vector<Resource> resources{heap};
    Vector<Move> moves{heap};
    /// For transient values that go and cannot be moved out of the way first.
    Vector<OpenChange> holds{heap};
    Vector<CarriedPair> carried_pairs{heap};
    Vector<Guest> guests{heap};
    /// Kept until the restore is announced.
    Bequests bequests{heap};
    Timeline timeline{heap};

    // These are empty unless a filter or a watch is local().

    /// The pages whose entities may change.
    Vector<std::uint32_t> replaced_pages{heap};
    /// The sets that lose their bits in those, and then gain `marks`.
    Vector<SlotSet*> kept_sets{heap};
    Vector<Mark> marks{heap};
    Vector<Departure> departures{heap};
    Vector<OldPair> old_pairs{heap};
    Vector<PairReport> pair_reports{heap};
};

class Restoration : Pinned {
public:
    Restoration(State& state, const Archive& archive, const Frame& frame, const Baseline& baseline,
                const char* operation);
    /// The third stage; or, if there was no commit, undoes the planning.
    ~Restoration();

    void plan();
    /// Returns the stamp up to which the world equals the frame.
    std::uint64_t commit() noexcept;

private:
    // restore_ids.cpp: which of the world's columns and groups the frame's are.
    void bind_columns();
    void bind_foreign_columns();
    Column* bind_at_same_id(const SavedColumn& saved);
    [[noreturn]] void refuse_id(const SavedColumn& saved) const;
    void bind_groups();
    void commit_ids() noexcept;
    [[nodiscard]] Column& column_for(Entity id) const {
        return *plan_.columns[static_cast<std::size_t>(frame_.find(id) - frame_.columns.data())];
    }
    /// Whether an id is alive in the frame, or will stay so.
    [[nodiscard]] bool survives(const Column& column) const;

    // restore_slots.cpp
    void plan_entities();
    void plan_pages();
    void commit_entities() noexcept;
    void commit_pages() noexcept;
    /// The slot that an entity has in the frame, or `none`. A local one keeps its own.
    [[nodiscard]] Slot saved_slot(Entity entity) const;
    void load_map(HashMap& map, const SavedMap& saved) const;

    // restore_values.cpp
    void plan_holders(Column& column, Range saved, std::size_t extra);
    void plan_step(Column& column, std::uint32_t page, const Chunk* chunk);
    /// For the bases of linked instances, which name types by the ids of the frame's world.
    void renumber_types(Block& staged);
    void plan_resources();
    void commit_holders() noexcept;
    void commit_resources() noexcept;
    void pin(Column& column, std::uint32_t page);
    Block& stage_block(Column& column);
    void* stage_cell(Column& home, void* from);

    // restore_pairs.cpp
    void plan_edges();
    void plan_pairs(Column& relation, const RestorePlan::Binding& binding);
    /// Whether a relation's pairs and their values are known to be the frame's.
    [[nodiscard]] bool keeps_pairs(const Column& relation) const;
    void commit_edges() noexcept;

    // restore_transients.cpp
    /// For the holders that the frame left out: the local ones, and all of a transient id.
    void plan_unsaved_holders(Column& column);
    void plan_transient_pairs(Column& relation);
    /// For those from `first` on.
    void pin_carried_pairs(Column& relation, std::size_t first);
    [[nodiscard]] bool is_transient_pair(const Column& relation, const Column* home) const;
    void lift_transients() noexcept;
    void land_transients() noexcept;

    // restore_locals.cpp
    void plan_local_pages();
    void plan_local_pairs(Column& relation);
    Slot plan_guest(Entity id);
    /// Whether local entities keep an id.
    [[nodiscard]] bool stays_for_locals(const Column& column) const;
    /// As saved_slot(), but `none` if the handle means another entity in the frame.
    [[nodiscard]] Slot kept_slot(Entity entity) const;
    void commit_guests() noexcept;
    void drop_local_remnants() noexcept;
    void refresh_local_prefabs() noexcept;

    // restore_reports.cpp
    void plan_reports();
    void plan_report(Reader& reader);
    void plan_report(WatchState& watch);
    /// Lets the bits follow their entities, and calls `vanished(Entity, Slot)` for the rest.
    template <class Vanished> void plan_marks(SlotSet& marks, Vanished vanished);
    void plan_gains(Reader& reader, const RestorePlan::Step& step);
    void plan_losses(Reader& reader, const RestorePlan::Step& step);
    void commit_reports() noexcept;
    void report_pairs(Reader& reader, std::span<const RestorePlan::OldPair> before) noexcept;
    void unsettle(WatchState& watch) noexcept;

    // restore_readers.cpp
    void plan_watches();
    void commit_readers() noexcept;
    void commit_watches() noexcept;
    [[nodiscard]] const SavedReader* saved_reader(const Reader& reader) const;
    [[nodiscard]] const SavedWatch* saved_watch(const WatchState& watch) const;

    void destroy_leftovers() noexcept;

    State& state_;
    RestorePlan& plan_;
    const Frame& frame_;
    const Baseline& baseline_;
    const char* operation_;
    /// Whether the frame was captured from this very world.
    bool own_;
    std::size_t rare_holders_ = 0;
    /// Whether some type has another id here than in the frame.
    bool renumbers_types_ = false;
    bool same_links_ = false;
    bool has_transients_ = false;
    bool has_transient_pairs_ = false;
    bool committed_ = false;
    UserCodeScope busy_;
};

}  // namespace weft::detail
