#pragma once

// A Frame is one captured state. It points at nothing in its world: columns go by id, groups by
// number, and readers by serial or name.

#include <algorithm>

#include "mutation/state.hpp"
#include "relations/local_links.hpp"
#include "snapshot/chunk.hpp"
#include "snapshot/copying.hpp"

namespace weft::detail {

/// A stretch of one of a frame's lists.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

template <class T> std::span<const T> part_of(const Vector<T>& list, Range range) {
    return {list.data() + range.first, range.count};
}
/// What has been added to a list since it had `first` elements.
template <class T> Range range_from(const Vector<T>& list, std::size_t first) {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(list.size() - first)};
}
template <class T> Range append(Vector<T>& list, const T* elements, std::size_t count) {
    const std::size_t first = list.size();
    list.resize_for_overwrite(first + count);
    std::copy_n(elements, count, list.data() + first);
    return range_from(list, first);
}

/// One reference to a chunk. The key is a page's number, the position in an array or, for the
/// values of pairs and resources, the index of their type's id.
struct Piece {
    Chunk* chunk;
    std::uint32_t key;
    // Whether the frame before has the chunk too, and the frame after. Frames go only from the ends
    // of a ring, so these do the work of a reference count without a visit to each chunk.
    bool inherited = false;
    mutable bool passed_on = false;
};

struct SavedMap {
    /// The entries as they lay, vacant ones included.
    Range pieces;
    std::size_t size = 0;
    /// How many entries that is.
    std::size_t capacity = 0;
};

struct SavedColumn {
    Entity id;
    /// For a run-time component, the archive's copy.
    const TypeInfo* type = nullptr;
    Role role = Role::type;
    Traits traits;
    bool retired = false;
    /// Pieces in page order: blocks where keeps_blocks(), and otherwise lists keyed by slot.
    Range holders;
    Range outgoing;
    Range incoming;
    /// Lists keyed by edge.
    Range pair_values;
    SavedMap later_edges;
};

inline constexpr std::size_t records_per_chunk = Chunk::span_bytes / sizeof(Record);

struct SavedEntities {
    Range dense;
    Range free;
    SavedMap far_records;
    SavedMap ceilings;
    Range packed;
    std::size_t packed_bytes = 0;
    PackedHandles::Position packed_left;
    TablePacking packing;
    std::size_t dense_size = 0;
    std::size_t spare_size = 0;
    std::uint32_t free_count = 0;
    std::uint32_t alive = 0;
    std::uint32_t known = 0;
    std::uint32_t range_first = 0;
    std::uint32_t range_end = 0;
    std::uint32_t next = 0;
    std::uint32_t max_generation = 0;
    std::uint64_t irregular_changes = 0;
};

/// What a chunk holds of a page in use. Page::members follows in the next piece, if it is shared.
struct SavedPage {
    Word live[page_words];
    Word taken[page_words];
    Word in_prefab[page_words];
    Entity handles[page_slots];
};

struct SavedGroup {
    Group::Kind kind;
    bool owns_pages;
    std::uint32_t shared_members;
    /// In Frame::entity_lists for a data group; in Frame::text for a pool.
    Range key;
};

struct SavedEdges {
    Range pieces;
    EdgeId free = none;
    std::uint32_t used = 0;
    std::uint32_t count = 0;
    std::uint64_t serial = 0;
};

/// A transient pair. Its edge is saved with the rest, and unlinked after a restore.
struct LeftOutPair {
    Entity relation;
    EdgeId edge;
};

/// A local pair. Its edge is saved with the rest, and dropped after a restore.
struct LocalPair {
    /// Null if that is local itself.
    Entity relation;
    EdgeId edge;
    /// Whether the frame has the list of that side.
    bool source_saved;
    bool target_saved;
};

/// In Frame::page_groups, a page that is kept for local entities.
inline constexpr std::uint32_t local_page = none - 1;

struct MarkedPage {
    std::uint32_t page;
    Word words[page_words];
};

struct SavedReader {
    std::uint64_t serial;
    Entity id;
    Entity target;
    Test test;
    Range name;
    Range pending;
};

struct SavedWatch {
    std::uint64_t serial;
    Range members;
    Range entered;
    Range exited;
    Range dead;
    std::size_t member_count;
    std::size_t reported;
};

struct Frame : Pinned {
    explicit Frame(Heap& heap);

    /// Releases the chunks, except where a piece's flag `kept` says that a neighbour has them too.
    /// The lists keep their memory.
    void clear(ChunkPool& pool, bool Piece::* kept) noexcept;
    /// Notes that the frame after this one has gone.
    void take_back() const noexcept;
    /// Makes room to hold as much as another frame.
    void reserve_like(const Frame& other);

    [[nodiscard]] std::span<const Piece> operator[](Range range) const {
        return part_of(pieces, range);
    }
    [[nodiscard]] const SavedColumn* find(Entity id) const {
        const std::uint64_t* at = column_at.find(id.bits());
        return at != nullptr ? &columns[static_cast<std::size_t>(*at)] : nullptr;
    }
    /// The record of an index below SavedEntities::dense_size.
    [[nodiscard]] Record record(std::uint32_t index) const {
        const Chunk& chunk = *(*this)[entities.dense][index / records_per_chunk].chunk;
        return reinterpret_cast<const Record*>(chunk.data())[index % records_per_chunk];
    }
    [[nodiscard]] std::string_view name(Range range) const {
        return {text.data() + range.first, range.count};
    }

    Vector<Piece> pieces;
    SavedEntities entities;
    /// The number of each page's group, `none` or `local_page`, up to the last with a group.
    Vector<std::uint32_t> page_groups;
    Range pages;
    Range members;
    Vector<SavedGroup> groups;
    std::uint32_t owning_groups = 0;
    /// Null unless it can still move.
    Entity newborn;
    bool newborn_in_run = false;
    /// As State::branch, of the world that was captured.
    std::uint64_t branch = 0;
    Vector<SavedColumn> columns;
    /// From id to position in `columns`.
    HashMap column_at;
    SavedEdges edges;
    Vector<LeftOutPair> left_out_pairs;
    Vector<LocalPair> local_pairs;
    /// The ids that were transient, which never stop being so. It tells when they have changed.
    std::size_t transient_count = 0;
    /// Oldest first, as are readers and watches.
    Range resources;
    Vector<SavedReader> readers;
    Vector<SavedWatch> watches;
    Timeline timeline;

    Vector<MarkedPage> marks;
    Vector<Entity> entity_lists;
    Vector<char> text;

private:
    template <class Visit> void zip_lists(const Frame& other, Visit visit);
};

/// A frame that a world is known to equal, except where its stamps are above `stamp`.
struct Baseline {
    const Frame* frame = nullptr;
    std::uint64_t stamp = 0;
    /// Pages, handles and edges are always stamped, and change only through the API. Values are
    /// stamped only for a history, and only a history trusts that.
    bool of_values = false;
    /// What the frame's chunks have been marked with, for a restore. Zero if it is the one
    /// restored.
    std::uint64_t token = 0;

    [[nodiscard]] bool covers(std::uint64_t changed) const {
        return frame != nullptr && changed <= stamp;
    }
    [[nodiscard]] bool covers(const Column& column) const {
        return of_values && covers(column.stamp);
    }
    [[nodiscard]] bool covers(const Column& column, std::uint32_t page) const {
        return covers(column) || (of_values && !column.rare && covers(column.block(page)->stamp));
    }
    /// Whether no handle can have been issued or retired.
    [[nodiscard]] bool covers_entities(const Storage& storage) const {
        return covers(storage.entities.stamp) &&
               frame->entities.dense_size == storage.entities.dense.size() &&
               frame->entities.packed_left.count == storage.entities.packed.left.count &&
               std::all_of(storage.slot_table.pages.begin(), storage.slot_table.pages.end(),
                           [&](const Page* page) { return page->stamp <= stamp || page->local; });
    }
    [[nodiscard]] bool has(const Piece& piece) const {
        return frame != nullptr && (token == 0 || piece.chunk->mark == token);
    }
    [[nodiscard]] bool has(std::span<const Piece> list) const {
        return std::all_of(list.begin(), list.end(), [&](const Piece& one) { return has(one); });
    }
};

/// Destroys a timeline's events and keeps its memory.
inline void drop_events(Timeline& timeline) noexcept {
    for (EventQueue* queue : timeline.queues) queue->drop(queue->count);
}

/// Whether a column is saved as blocks. It follows from the id alone, unlike being rare.
inline bool keeps_blocks(const Column& column) {
    return !column.is_sparse() && column.role != Role::entity;
}

/// Whether an id's holders are left out. Prefab never is, as Page::in_prefab follows from it.
inline bool is_transient(const Column& column) {
    return column.traits.transient && &column != column.storage->registry.prefab;
}

/// Calls `visit(Slot)` for a column's holders in one page.
template <class Visit> void for_each_holder(const Column& column, std::uint32_t page, Visit visit) {
    if (!column.rare) {
        if (const Block* block = column.block(page))
            for_each_offset(block->words, [&](std::uint32_t at) { visit(page * page_slots + at); });
        return;
    }
    const auto* entry = std::partition_point(column.few.begin(), column.few.end(), [&](auto other) {
        return page_of(other.slot) < page;
    });
    for (; entry != column.few.end() && page_of(entry->slot) == page; ++entry) visit(entry->slot);
}

/// Calls `visit(Column* home, EdgeId)` for a relation's pairs that have a value and, if `tags_too`,
/// for the others with a null `home`. Pairs with one `home` come one after another. Local pairs are
/// left out.
template <class Visit>
void for_each_pair(const Graph& graph, Column& relation, bool tags_too, Visit visit) {
    const Group& components = graph.slot_table.components();
    const bool all = tags_too || !relation.is_tag();
    if (relation.outgoing == nullptr || (!all && components.page_count == 0) ||
        relation.id.is_local())
        return;
    const Column& targets = *relation.incoming;
    const bool mixed = graph.entities.local_alive != 0;
    for (auto page = next_simulated_page(targets, 0); page != none;
         page = next_simulated_page(targets, page + 1)) {
        if (!all && graph.slot_table.pages[page]->group != &components) continue;
        for_each_holder(targets, page, [&](Slot target) {
            Column* home = value_column(
                graph, {nullptr, nullptr, &relation, relation.id, graph.handle(target), true});
            if (home == nullptr && !tags_too) return;
            for_each_edge(graph, relation, Side::target, target, [&](EdgeId edge) {
                if (!mixed || !has_local_end(graph, edge)) visit(home, edge);
            });
        });
    }
}

/// Finds pieces by key in a sorted list, for keys that never decrease.
class PieceFinder {
public:
    explicit PieceFinder(std::span<const Piece> pieces) : rest_(pieces) {}
    const Piece* find(std::uint32_t key) {
        while (!rest_.empty() && rest_.front().key < key) rest_ = rest_.subspan(1);
        return !rest_.empty() && rest_.front().key == key ? rest_.data() : nullptr;
    }

private:
    std::span<const Piece> rest_;
};

}  // namespace weft::detail
