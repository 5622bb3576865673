#pragma once

// The part of a world that the inline paths read. Each later layer derives from it to add its own
// part: Graph, then Matcher, then State. Every Storage is in fact a State.

#include <string>

#include <weft/detail/storage/entity_table.hpp>
#include <weft/detail/storage/key.hpp>
#include <weft/detail/storage/rare_id_lists.hpp>
#include <weft/detail/storage/registry.hpp>
#include <weft/detail/storage/slot_table.hpp>
#include <weft/detail/storage/type_table.hpp>
#include <weft/options.hpp>

namespace weft::detail {

class SlotSet;
class Tracker;
class WeakWorld;

/// Falls by more than a page's slots with each structural change, so that one comparison can end a
/// loop both at the end of its run and at a change. A type of its own lets the compiler prove that
/// a callback which only writes components cannot change it, and so vectorise.
enum class Version : std::int64_t {};

/// The entity last spawned by itself. Until a reference to one of its values is handed out, it
/// moves to the pages of its kind as it gains data.
struct Newborn {
    /// Null if there is none.
    Entity entity;
    /// SlotTable::place_in() of its page's group, with `run_bit` if it is `in_run`.
    std::uint64_t place = 1;
    /// Whether it must stay where it is. Readers set it atomically.
    mutable std::uint32_t fixed = 0;
    /// Whether it follows a run of like entities, and so stays in their pages for as long as it
    /// gains only what they hold.
    bool in_run = false;

    static constexpr std::uint64_t run_bit = std::uint64_t{1} << 31U;
};

struct Storage : Pinned {
    /// What `busy` gains for each section in which structural changes are errors.
    static constexpr std::uint32_t lock_unit = 1U << 20U;

    Storage(const WorldOptions& world_options, bool throws);

    [[noreturn]] void fail(ErrorCode code, std::string message) const;
    /// An error if this is what a move left behind.
    WEFT_ALWAYS_INLINE void require_contents() const {
        if (WEFT_UNLIKELY(vacant)) fail_vacant();
    }
    [[noreturn]] WEFT_COLD void fail_vacant() const;

    /// T's column, if finding it takes no more than a look; otherwise the caller takes its general
    /// path.
    template <class T> [[nodiscard]] WEFT_INLINE Column* cached_column() const {
        return types.find_cached<Column>(type_info<T>.key, type_hash<T>);
    }
    /// The column of a plain id, if finding it takes no more than a look; otherwise null.
    [[nodiscard]] WEFT_INLINE Column* cached_column(const Key& key) const {
        if (key.pair) return nullptr;
        return key.type != nullptr ? static_cast<Column*>(types.find(key.type->key))
                                   : registry.find(key.first);
    }

    [[nodiscard]] Page& page(Slot slot) const { return *slot_table.pages[page_of(slot)]; }
    /// Null if no entity lives there.
    [[nodiscard]] Entity handle(Slot slot) const { return page(slot).handles[offset_of(slot)]; }
    [[nodiscard]] bool is_dying(Slot slot) const {
        return test_bit(page(slot).dying, offset_of(slot));
    }
    /// True also of a component that has no slot, as it gets one only when it needs one.
    [[nodiscard]] bool alive(Entity entity) const {
        return entities.locate(entity) < slot_limit ||
               (is_component_id(entity) && is_living_component(entity));
    }
    [[nodiscard]] bool locked() const { return busy >= lock_unit; }
    WEFT_INLINE void changed() {
        changing_slot = none;
        version = Version{static_cast<std::int64_t>(version) - page_slots};
    }
    /// For a change that has no bearing on whether any other slot matches a query, Parent terms
    /// aside, and that runs no user code. Unless the world is busy, only a loop can be watching for
    /// it.
    WEFT_INLINE void changed_only(Slot slot) {
        if (WEFT_LIKELY(loops == 0)) return;
        if (slot != changing_slot) changing_since = version;
        changed();
        changing_slot = slot;
    }

    /// Makes an entity that has just been spawned in one of the host's pages the newborn.
    WEFT_INLINE void set_newborn(Entity entity, const Group& host) {
        newborn = {host.holds_newborns ? Entity{} : entity, slot_table.place_in(host)};
    }
    /// Call before handing out a reference that may be to one of the newborn's values. Safe on any
    /// thread.
    void fix_newborn() const noexcept;

    /// Calls `visit(Column&)` for each column that has the slot, the library's own included, in no
    /// useful order. The visitor must not change the world.
    template <class Visit> void for_each_column(Slot slot, Visit visit) const {
        const Page& home = page(slot);
        const std::uint32_t offset = offset_of(slot);
        for (const Block* block : home.blocks_for(offset)) {
            if (block->has(offset)) visit(*block->column);
        }
        for (auto node = RareIdLists::first(home, offset); node != none;
             node = rare_ids[node].next) {
            visit(*rare_ids[node].column);
        }
    }

    mutable Heap heap;
    WorldOptions options;
    Version version{std::int64_t{1} << 62U};
    /// Every change after this version was to this one slot, unless that is `none`.
    Version changing_since{};
    Slot changing_slot = none;
    /// Not zero while the inline paths must not change structure: it counts the changes that are
    /// running user code, and holds a `lock_unit` for each lock. Readers add theirs atomically.
    mutable std::uint32_t busy = 0;
    /// The watches that an entity can enter without holding anything.
    std::uint32_t open_watches = 0;
    /// The loops under way. Changed atomically.
    mutable std::uint32_t loops = 0;
    /// The history rings attached. While there is one, every column has Hook::stamped.
    std::uint32_t stamping = 0;
    /// Set in vacant_storage() alone.
    bool vacant = false;
    /// Advances for each entity spawned during a loop.
    std::uint64_t birth_clock = 0;
    Newborn newborn;
    const Directory no_blocks{heap};
    EntityTable entities;
    /// Every SlotSet, so that they can grow with the pages.
    Vector<SlotSet*> slot_sets;
    /// Concurrent readers may add to them.
    SpinLock slot_sets_lock;
    SlotTable slot_table;
    RareIdLists rare_ids;
    TypeTable types;
    Registry registry;
    /// Guards what concurrent readers may add to: `weak_worlds`, and the caches of later layers.
    mutable SpinLock readers_lock;
    mutable WeakWorld* weak_worlds = nullptr;
    /// Newest first.
    Tracker* trackers = nullptr;
    /// The address of the World that owns it, and whether the C API has made others over it.
    std::uintptr_t holder = 0;
    bool has_views = false;

private:
    [[nodiscard]] bool is_living_component(Entity id) const;
};

/// Counts as a loop while it has a world. Safe on any thread.
class LoopGuard {
public:
    LoopGuard() = default;
    explicit LoopGuard(const Storage* storage);
    LoopGuard(const LoopGuard& other) : LoopGuard(other.storage_) {}
    LoopGuard& operator=(LoopGuard other) noexcept {
        std::swap(storage_, other.storage_);
        return *this;
    }
    ~LoopGuard() {
        if (storage_ != nullptr) leave();
    }
    [[nodiscard]] const Storage* storage() const { return storage_; }

private:
    void leave() noexcept;
    const Storage* storage_ = nullptr;
};

/// Makes structural changes errors while it lives. Safe on any thread.
class StructureLock : Pinned {
public:
    explicit StructureLock(const Storage& storage);
    ~StructureLock();

private:
    const Storage& storage_;
};

/// What every World and Query holds once it has been moved from. It is empty, strict and locked, so
/// each inline path leaves it to a general one, which fails before it has written anything.
Storage& vacant_storage() noexcept;

/// An error if a loop, a listener or a lock is active.
void require_idle(const Storage& storage, const char* operation);

}  // namespace weft::detail
