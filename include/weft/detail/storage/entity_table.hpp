#pragma once

// Maps handles to slots, and decides which handle comes next.

#include <bit>

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/storage/packed_handles.hpp>
#include <weft/detail/storage/page.hpp>

namespace weft::detail {

/// Components and builtins take their indexes from here up.
inline constexpr std::uint32_t first_component_index = 0xF0000000U;

/// All but these, which are those of local entities.
inline constexpr std::uint32_t first_local_index = 0xF4000000U;
inline constexpr std::uint32_t end_local_index = 0xF8000000U;

/// Whether a handle is neither a component's nor a local entity's.
constexpr bool is_simulated(Entity entity) { return entity.index() < first_component_index; }
constexpr bool is_component_id(Entity entity) {
    return !is_simulated(entity) && !entity.is_local();
}

struct Locals;

struct Record {
    /// The generation last issued; 0 if the index was never used, or is packed.
    std::uint32_t generation = 0;
    /// The slot, if alive. Otherwise `slot_limit` plus the position in the free list, or `none`
    /// for an index that is not listed: unused, retired or outside the id range.
    std::uint32_t slot = none;

    /// As EntityTable::far_records holds it.
    [[nodiscard]] std::uint64_t pack() const { return std::uint64_t{generation} << 32U | slot; }
    static Record unpack(std::uint64_t bits) {
        return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
    }
};

/// What an EntityTable remembers while part of its free list is packed.
struct TablePacking {
    /// EntityTable::next, which is `none` meanwhile so that no fresh index is issued.
    std::uint32_t next = 0;
    /// Above every packed index.
    std::uint32_t end = 0;
    /// With more far records than `far_limit`, `dense` goes back to this size.
    std::size_t dense_size = 0;
    std::size_t far_limit = 0;
};

struct EntityTable : Pinned {
    EntityTable(Heap& heap, std::uint32_t last_generation);
    ~EntityTable();

    /// The living entities, local ones too.
    [[nodiscard]] std::size_t size() const { return std::size_t{alive} + local_alive; }

    /// The entity's slot; or, if it is dead, some number from `slot_limit` up, which lies in no
    /// page.
    [[nodiscard]] WEFT_INLINE Slot locate(Entity entity) const {
        // Read before the test, so that a compiler can lift it out of a loop.
        const Record* const records = dense.data();
        if (WEFT_UNLIKELY(entity.index() >= dense.size())) return locate_far(entity);
        const Record found = records[entity.index()];
        return WEFT_LIKELY(found.generation == entity.generation()) ? found.slot : none;
    }
    /// As locate(), but takes an entity whose record is not in `dense` for dead.
    [[nodiscard]] WEFT_INLINE Slot locate_near(Entity entity) const {
        if (WEFT_UNLIKELY(entity.index() >= dense.size())) return none;
        const Record found = dense[entity.index()];
        return WEFT_LIKELY(found.generation == entity.generation()) ? found.slot : none;
    }
    /// As locate(), without a branch on the generation: a stale one shows in the upper half.
    [[nodiscard]] WEFT_INLINE std::uint64_t locate_wide(Entity entity) const {
        const Record* const records = dense.data();
        if (WEFT_UNLIKELY(entity.index() >= dense.size())) return locate_far(entity);
        const auto bits = std::bit_cast<std::uint64_t>(records[entity.index()]);
        if constexpr (std::endian::native == std::endian::big) {
            return bits ^ entity.bits() << 32U;
        } else {
            return std::rotr(bits ^ entity.generation(), 32);
        }
    }
    /// The entity's slot, or `none`.
    [[nodiscard]] Slot find(Entity entity) const {
        const Slot slot = locate(entity);
        return slot < slot_limit ? slot : none;
    }
    [[nodiscard]] WEFT_INLINE Record record(std::uint32_t index) const {
        return WEFT_LIKELY(index < dense.size()) ? dense[index] : far_record(index);
    }
    /// Overwrites the record of an index that has one.
    WEFT_INLINE void write(std::uint32_t index, Record value) noexcept {
        if (WEFT_UNLIKELY(index >= dense.size())) return write_far(index, value);
        dense[index] = value;
    }

    /// The index that issue() will give, if any is left.
    [[nodiscard]] std::uint32_t upcoming_index() noexcept;
    /// Gives the next handle to a slot.
    Entity issue(Slot slot) {
        const Entity entity = issue_quickly(slot);
        return WEFT_LIKELY(entity.generation() != 0) ? entity : issue_slowly(slot);
    }
    /// The same; or null, with nothing changed, if that takes a search or an allocation.
    WEFT_INLINE Entity issue_quickly(Slot slot) noexcept {
        const std::uint32_t index = free_count != 0 ? spare[free_count - 1] : next;
        if (WEFT_UNLIKELY(index >= dense.size())) return {};
        const std::uint32_t generation = dense[index].generation;
        if (free_count != 0) {
            --free_count;
        } else if (generation == 0 && index < range_end) {
            ++next;
            ++known;
        } else {
            return {};
        }
        dense[index] = {generation + 1, slot};
        ++alive;
        return {index, generation + 1};
    }
    /// Gives handles to between 1 and `count` slots from `first` on, and returns how many.
    std::uint32_t issue_run(Slot first, std::uint32_t count, Entity* handles);
    /// Undoes the latest issue().
    void revoke(Entity entity) noexcept;
    /// Gives a chosen handle to a slot. Its index must be neither alive nor retired.
    void issue_at(Entity entity, Slot slot);
    /// Ends a handle's life.
    void retire(Entity entity) noexcept {
        const std::uint32_t index = entity.index();
        if (index >= dense.size() || index - range_first >= range_end - range_first ||
            entity.generation() >= max_generation || !ceilings.empty()) {
            return retire_slowly(entity);
        }
        dense[index].slot = slot_limit + free_count;
        spare[free_count++] = index;
        --alive;
    }
    void set_range(std::uint32_t first, std::uint32_t end);
    /// Makes room for `count` more handles.
    void reserve(std::size_t count);
    /// Makes room for the record of an unused index.
    void create(std::uint32_t index);
    /// Makes `spare` long enough for so many records, besides the local ones.
    void grow_spare(std::size_t size);
    /// Gives back the records of the free indexes, if they are most of the table. The same handles
    /// follow. Returns whether anything that a snapshot holds has changed.
    bool shrink();

    /// Whether the free indexes are many, and far outnumber the entities.
    [[nodiscard]] bool is_past_a_peak() const;
    [[nodiscard]] bool is_packed() const { return packed.left.count != 0; }
    /// Calls `visit(Entity)` with the last holder of each free index, in the order of their reuse.
    template <class Visit> void for_each_free(Visit visit) const {
        for (std::uint32_t i = free_count; i-- > 0;)
            visit(Entity{spare[i], record(spare[i]).generation});
        for (PackedHandles::Position left = packed.left; left.count != 0;) visit(packed.pop(left));
    }

    // The entities in a cascade, kept at the far end of `spare`. An entity there is alive and so
    // not in the free list, which is why there is always room.
    void push_dying(Slot slot) noexcept { spare[spare.size() - ++dying_count] = slot; }
    [[nodiscard]] Slot top_dying() const { return spare[spare.size() - dying_count]; }

    /// The records of low indexes. It grows only while enough of it would be in use.
    Vector<Record> dense;
    /// The free list from the front, last in first out. As long as there are records, local ones
    /// included.
    Vector<std::uint32_t> spare;
    std::uint32_t free_count = 0;
    std::uint32_t dying_count = 0;
    /// Living entities, without local ones and those that stand for components.
    std::uint32_t alive = 0;
    /// The indexes ever used.
    std::uint32_t known = 0;
    std::uint32_t range_first = 0;
    std::uint32_t range_end = first_component_index;
    /// No index of the range before this one is unused.
    std::uint32_t next = 0;
    std::uint32_t max_generation;
    /// The records beyond `dense`.
    HashMap far_records;
    /// The highest generation of each index that issue_at() has wound back.
    HashMap ceilings;
    /// The free list goes on here, from the front, below what `spare` has. These have no records.
    PackedHandles packed;
    TablePacking packing;
    /// SlotTable::stamp at the last change to the records that did not also stamp a page.
    std::uint64_t stamp = 0;
    /// Counts the handles that came or went other than by the top of the free list or by `next`.
    std::uint64_t irregular_changes = 0;
    /// Null until a local entity is on its way. No snapshot holds this or what follows.
    Locals* locals = nullptr;
    /// By index, from `first_local_index`. A free one has `slot_limit` plus the Locals::next_free
    /// that comes after it.
    Record* local_records = nullptr;
    std::uint32_t local_capacity = 0;
    std::uint32_t local_alive = 0;

private:
    [[nodiscard]] WEFT_PURE Record far_record(std::uint32_t index) const;
    WEFT_PURE WEFT_NOINLINE Slot locate_far(Entity entity) const;
    WEFT_PURE WEFT_NOINLINE Slot locate_hashed(Entity entity) const;
    Entity issue_slowly(Slot slot);
    void retire_slowly(Entity entity) noexcept;
    WEFT_NOINLINE void retire_irregularly(Entity entity) noexcept;
    void write_far(std::uint32_t index, Record value) noexcept;
    void grow_dense(std::size_t size);
    /// Lists at least `count` more of the packed indexes in `spare`, or all that there are.
    void unpack(std::size_t count);
    void unpack_all() { unpack(packed.left.count); }
    /// The size of `dense` that costs least, and leaves at most this many records beyond it.
    [[nodiscard]] std::size_t best_dense_size(std::size_t most_left_out) const;
};

}  // namespace weft::detail
