#pragma once

// A Column says which slots hold one id, and where their values are.
//
// A dense column has a Block for each page with a holder. A rare column is a sorted list of slots,
// and turns dense for good when it outgrows that. Sparse components and the ids of ordinary
// entities start rare; the other types never are, which the inline paths rely on.

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/reflect/type_info.hpp>
#include <weft/detail/storage/directory.hpp>
#include <weft/detail/storage/value_pool.hpp>
#include <weft/options.hpp>

namespace weft::detail {

struct Storage;
struct Listener;
struct Reader;
class Tracker;
struct WatchState;

/// The reasons why a change to a column is more than a bit and some bytes.
struct Hook {
    enum : std::uint32_t {
        on_add = 1,     ///< Also set if it requires other components.
        on_change = 2,  ///< Also set for on_replace listeners.
        on_remove = 4,
        watched = 8,
        filtered = 16,   ///< It has change readers or trackers.
        stamped = 32,    ///< A history ring wants to know which blocks change.
        general = 64,    ///< Rare, sparse, not trivial, or of meaning to the library.
        tracked = 1024,  ///< An index follows it.
        local = 2048,    ///< It is the tag Local, which only a spawn can give.
        written = filtered | stamped,
        observed = on_add | on_change | on_remove | watched | written,

    };
};

enum class Event : std::uint8_t { add, change, remove, replace };

/// Listeners in the order connected.
using Signal = Vector<Listener*>;

/// Counts some watches by their LinkInterest.
struct LinkAudience {
    std::uint32_t anchored = 0;
    std::uint32_t broad = 0;
};

/// Who wants to hear of changes to a column.
struct Observers {
    explicit Observers(Heap& heap)
        : by_event{Signal{heap}, Signal{heap}, Signal{heap}, Signal{heap}},
          watches(heap),
          readers(heap),
          trackers(heap),
          required(heap) {}
    Signal& signal(Event event) { return by_event[static_cast<int>(event)]; }

    Signal by_event[4];
    Vector<WatchState*> watches;
    LinkAudience audience;
    Vector<Reader*> readers;
    Vector<Tracker*> trackers;
    /// The components that come with this one, in the order declared.
    Vector<Column*> required;
    /// The serial of the first on_remove listener ever. A dying entity's ids go in this order.
    std::uint64_t rank = 0;
    /// Whether linked instances go without a copy of it.
    bool shared = false;
};

/// What the user can choose about an id.
struct Traits {
    bool exclusive = false;
    bool transient = false;
    Cleanup on_target_destroyed = Cleanup::remove;
    Cleanup on_destroyed = Cleanup::remove;
    bool transitive = false;
    bool symmetric = false;
};

enum class Role : std::uint8_t {
    type,      ///< A C++ type.
    defined,   ///< A component defined at run time.
    entity,    ///< An ordinary entity in use as a tag or a relation.
    outgoing,  ///< The sources of `owner`'s pairs.
    incoming,  ///< The targets of `owner`'s pairs.
    marker,    ///< The entities that have a column of their own.
};

struct Column : Directory, Pinned {
    struct RareEntry {
        Slot slot;
        std::uint32_t holding;
    };
    static constexpr std::size_t rare_limit = 256;

    Column(Storage& world, const TypeInfo& value_type, Layout value_layout, Role column_role,
           bool starts_rare);
    /// Frees the memory. The values must have been destroyed.
    ~Column();

    /// As block(), for a change. Changes come in runs within a page, and this spares them a load on
    /// which the address of their stores would depend.
    WEFT_INLINE Block* block_to_change(std::uint64_t page) {
        // Widened with its sign, `none` equals no page that a dead handle can give.
        if (WEFT_LIKELY(static_cast<std::uint64_t>(static_cast<std::int32_t>(recent->page)) ==
                        page))
            return recent;
        Block* found = view().block(page);
        if (found != nullptr) recent = found;
        return found;
    }
    [[nodiscard]] bool has(Slot slot) const {
        if (rare) return find_rare(slot) != nullptr;
        const Block* found = block(page_of(slot));
        return found != nullptr && found->has(offset_of(slot));
    }
    [[nodiscard]] bool is_tag() const { return type->size == 0; }
    [[nodiscard]] bool is_sparse() const { return layout == Layout::sparse; }
    /// Whether values lie in the blocks.
    [[nodiscard]] bool is_paged() const { return !is_tag() && !is_sparse(); }
    /// Whether users know it as an id, as opposed to the library's own indexes.
    [[nodiscard]] bool is_id() const { return role <= Role::entity; }
    [[nodiscard]] bool empty() const { return block_count == 0 && few.empty(); }
    [[nodiscard]] std::byte* values(const Block& of) const {
        return reinterpret_cast<std::byte*>(const_cast<Block*>(&of)) + values_start;
    }
    /// A holder's value; null for a tag. Not for the `fields` layout.
    [[nodiscard]] void* value(Slot slot) const {
        if (is_sparse()) return cells.find_pointer<void>(slot);
        return is_tag() ? nullptr : values(*block(page_of(slot))) + offset_of(slot) * type->size;
    }

    /// Advances when one of this id's pairs comes, goes or moves, other than by a restore.
    [[nodiscard]] std::uint64_t link_version() const {
        return outgoing != nullptr ? outgoing->link_changes : 0;
    }

    /// The holders among 64 slots.
    [[nodiscard]] Word word(std::uint32_t page, std::uint32_t w) const;
    /// The first page from `page` on that may have a holder, or `none`.
    [[nodiscard]] std::uint32_t next_page(std::uint32_t page) const;
    /// The first holder from `slot` on, or `none`.
    [[nodiscard]] Slot next_holder(Slot slot) const;
    /// Counts the holders, a word at a time.
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t bytes() const;

    /// Does all the allocating that insert(slot) needs, and changes nothing else. Two columns may
    /// be prepared before either is inserted into, as a relation's indexes are.
    void prepare(Slot slot) { make_room(slot, 2); }
    /// Sets the slot's bit. `cell` is a sparse value, from `pool`.
    void insert(Slot slot, void* cell = nullptr);
    /// Clears the slot's bit. The value is left to the caller.
    void erase(Slot slot) noexcept;
    /// Moves a bit and its value, and leaves the blocks open. The value must be movable, and the
    /// new page ready: its block open or, for a rare column, its list of rare ids prepared.
    void move(Slot from, Slot to) noexcept;

    /// The block of a page, made if need be. The caller sets a bit in it or pins it.
    WEFT_INLINE Block& open_block(std::uint32_t page) {
        Block* found = block(page);
        return WEFT_LIKELY(found != nullptr) ? *found : add_block(page);
    }
    /// Recycles the block if it has no bit set and is not pinned.
    WEFT_INLINE void close_block(Block& block) noexcept {
        if (WEFT_UNLIKELY((block.occupied | block.pins) == 0)) remove_block(block);
    }
    /// An empty block that is in no page, to build values in.
    Block& borrow_block();
    /// Recycles a block that is in no page. Its values must have been destroyed.
    void return_block(Block& block) noexcept;
    /// Puts a borrowed block in the place of a page's, with its pins, and gives that one instead.
    Block& exchange_block(std::uint32_t page, Block& fresh) noexcept;
    /// Makes room for `holders` more, anywhere in the world's present pages.
    void reserve(std::size_t holders);
    /// Makes room in the directory for a page's block.
    void cover(std::uint32_t page);
    /// Turns a rare column dense.
    void promote();

    Observers& open_observers();
    /// Call after changing the observers, or Storage::stamping.
    void refresh_hooks();
    /// Records a change for the history ring.
    void touch(std::uint32_t page);
    /// The same, for a block in hand. Not for parallel writers.
    WEFT_INLINE void touch(Block& block, std::uint64_t now) {
        if ((hooks & Hook::stamped) != 0) stamp = block.stamp = now;
    }

    // The inline paths read these.
    std::uint32_t hooks = 0;
    /// The block last changed, or else one of no page.
    Block* recent;

    // A column is paid for by each entity that is used as a tag, so its fields are packed.
    union {
        /// A Newborn::place in which the newborn is known to stay when it gains this id.
        std::uint64_t keeps_newborn_in = 0;
        /// In an `outgoing` index, which no newborn gains: its owner's link_version().
        std::uint64_t link_changes;
    };
    const TypeInfo* type;
    std::uint32_t values_start;
    /// The size of a value, if they lie whole in the blocks; otherwise 0.
    std::uint32_t stride;
    Layout layout;
    Role role;
    bool rare;
    /// Set for a run-time component that was destroyed. Its column stays, for snapshots.
    bool retired = false;
    /// Set once World::component() has named it.
    bool declared = false;
    bool short_block_free = false;
    Traits traits;
    /// The changes under way that refer to this column.
    std::uint32_t pins = 0;
    Entity id;
    Storage* storage;
    Observers* observers = nullptr;
    /// The indexes of this id's pairs, made on first use; and, in those, the way back.
    Column* outgoing = nullptr;
    Column* incoming = nullptr;
    Column* owner = nullptr;

    /// A bit for each page that has a block.
    Vector<Word> pages;
    std::uint32_t block_count = 0;
    /// Where the registry lists it.
    std::uint32_t position = 0;

    Block* spare = nullptr;
    /// A block with room for the values of the first page only, once it has had one. It is in no
    /// slab and never spare.
    Block* short_block = nullptr;

    /// The first block of the newest slab.
    Block* slabs = nullptr;
    Vector<RareEntry> few;
    /// From slot to sparse value.
    HashMap cells;
    /// From source and target to edge, for each of this id's pairs but a source's first.
    HashMap later_edges;

    /// Sparse values, the values of pairs, and values kept for listeners.
    ValuePool pool;
    /// The world's one value of this type, if it has one.
    void* resource = nullptr;
    /// SlotTable::stamp at the last change. Kept only while the column has Hook::stamped.
    std::uint64_t stamp = 0;

private:
    [[nodiscard]] std::size_t rare_position(Slot slot) const;
    [[nodiscard]] const RareEntry* find_rare(Slot slot) const;
    Block& add_block(std::uint32_t page);
    void remove_block(Block& block) noexcept;
    void recycle(Block& block) noexcept;
    /// `room` counts the entries wanted in the lists that columns share.
    void make_room(Slot slot, std::size_t room);
    void prepare_block(std::uint32_t page, std::size_t room);
};

}  // namespace weft::detail
