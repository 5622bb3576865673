// What a frame takes from a world.

#include "base/atomic.hpp"
#include "mutation/watch_state.hpp"
#include "snapshot/recorder.hpp"

namespace weft::detail {
namespace {

static_assert(sizeof(Edge) * EdgePool::chunk_size <= Chunk::span_bytes);
constexpr std::size_t pairs_per_list = 256;

void save_page(Recorder& out, const Page& page, const Piece* old) {
    if (old != nullptr && out.baseline.covers(page.stamp)) return out.share(*old);
    const Chunk& chunk = out.add_plain(old, {sizeof(SavedPage), block_alignment(1)},
                                       Chunk::Form::bytes, page.number);
    auto& saved = *reinterpret_cast<SavedPage*>(chunk.data());
    out.copy_later(saved.live, page.live, sizeof page.live);
    out.copy_later(saved.taken, page.taken, sizeof page.taken);
    out.copy_later(saved.in_prefab, page.in_prefab, sizeof page.in_prefab);
    out.copy_later(saved.handles, page.handles, page.capacity * sizeof(Entity));
}

void save_pages(Recorder& out) {
    const SlotTable& slot_table = out.state.slot_table;
    Frame& frame = out.frame;
    std::size_t first = frame.pieces.size();
    PieceFinder old_pages{out.earlier(out.previous != nullptr ? out.previous->pages : Range{})};
    for (const Page* page : slot_table.pages) {
        if (page->group == nullptr || page->local) continue;
        for (std::size_t number = frame.page_groups.size(); number < page->number; ++number)
            frame.page_groups.push_back(slot_table.pages[number]->local ? local_page : none);
        frame.page_groups.push_back(page->group->number);
        save_page(out, *page, old_pages.find(page->number));
    }
    frame.pages = range_from(frame.pieces, first);

    first = frame.pieces.size();
    PieceFinder old_members{out.earlier(out.previous != nullptr ? out.previous->members : Range{})};
    for (std::uint32_t number = 0; number < frame.page_groups.size(); ++number) {
        if (frame.page_groups[number] != slot_table.shared().number) continue;
        out.add_bytes(old_members.find(number), slot_table.pages[number]->members,
                      sizeof(std::uint32_t) * slot_table.pages[number]->capacity, number);
    }
    frame.members = range_from(frame.pieces, first);
}

void save_groups(const SlotTable& slot_table, Frame& frame) {
    for (const Group* group : slot_table.groups) {
        const std::size_t first = frame.entity_lists.size();
        for (const Column* column : group->columns) frame.entity_lists.push_back(column->id);
        frame.groups.push_back({group->kind, group->owns_pages, group->shared_members,
                                group->kind == Group::Kind::pool
                                    ? append(frame.text, group->name.data(), group->name.size())
                                    : range_from(frame.entity_lists, first)});
    }
    frame.owning_groups = slot_table.owning_groups;
}

void save_edges(Recorder& out) {
    const EdgePool& pool = out.state.edges;
    const auto old = out.earlier(out.previous != nullptr ? out.previous->edges.pieces : Range{});
    const std::size_t first = out.frame.pieces.size();
    if (out.baseline.covers(pool.stamp)) {
        out.share(old);
    } else {
        PieceFinder before{old};
        for (std::uint32_t i = 0; std::size_t{i} * EdgePool::chunk_size < pool.used; ++i) {
            const auto count = std::min(pool.used - i * EdgePool::chunk_size, EdgePool::chunk_size);
            const Piece* piece = before.find(i);
            if (piece != nullptr && out.baseline.covers(pool.chunk_stamps[i])) {
                out.share(*piece);
            } else {
                out.add_bytes(piece, pool.chunks[i], count * sizeof(Edge), i);
            }
        }
    }
    out.frame.edges = {range_from(out.frame.pieces, first), pool.free, pool.used, pool.count,
                       pool.serial};
}

Range save_holders(Recorder& out, const Column& column, Range old) {
    const TypeInfo& type = out.archive.type_of(column);
    const std::size_t first = out.frame.pieces.size();
    PieceFinder before{out.earlier(old)};
    for (auto page = next_simulated_page(column, 0); page != none;
         page = next_simulated_page(column, page + 1)) {
        const Piece* piece = before.find(page);
        if (piece != nullptr && out.baseline.covers(column, page)) {
            out.share(*piece);
        } else if (keeps_blocks(column)) {
            out.add_block(piece, type, *column.block(page));
        } else {
            for_each_holder(column, page, [&](Slot slot) { out.archive.keys.push_back(slot); });
            out.add_list(type, page, [&](Slot slot) { return column.value(slot); });
        }
    }
    return range_from(out.frame.pieces, first);
}

Range save_pair_values(Recorder& out, Column& relation, Range old) {
    const State& state = out.state;
    if (out.baseline.covers(*relation.outgoing) && out.baseline.covers(relation) &&
        out.previous->transient_count == out.frame.transient_count &&
        out.previous->left_out_pairs.empty()) {
        return out.share(out.earlier(old));
    }
    const std::size_t first = out.frame.pieces.size();
    Vector<EdgeId>& edges = out.archive.keys;
    const Column* listed = nullptr;
    const auto flush = [&] {
        if (edges.empty()) return;
        out.add_list(out.archive.type_of(*listed), listed->id.index(),
                     [&](EdgeId edge) { return state.edges.value(edge); });
    };
    for_each_pair(state, relation, is_transient(relation), [&](const Column* home, EdgeId edge) {
        if (home == nullptr || is_transient(relation) || is_transient(*home))
            return out.frame.left_out_pairs.push_back({relation.id, edge});
        if (home != listed || edges.size() == pairs_per_list) flush();
        listed = home;
        edges.push_back(edge);
    });
    flush();
    return range_from(out.frame.pieces, first);
}

void save_local_pairs(const State& state, const Column& relation, Frame& frame) {
    const Entity id = relation.id.is_local() ? Entity{} : relation.id;
    const auto is_saved = [&](Slot slot) { return id && !state.page(slot).local; };
    for_each_local_pair(state, relation, [&](EdgeId edge) {
        frame.local_pairs.push_back(
            {id, edge, is_saved(state.edges[edge].source()), is_saved(state.edges[edge].target())});
    });
}

void save_column(Recorder& out, Column& column) {
    const SavedColumn* found = out.previous != nullptr ? out.previous->find(column.id) : nullptr;
    const SavedColumn old = found != nullptr ? *found : SavedColumn{};
    SavedColumn saved;
    saved.id = column.id;
    saved.type = &out.archive.type_of(column);
    saved.role = column.role;
    saved.traits = column.traits;
    saved.traits.transient = is_transient(column);
    saved.retired = column.retired;
    if (!is_transient(column)) saved.holders = save_holders(out, column, old.holders);
    if (column.outgoing != nullptr && !column.outgoing->empty()) {
        saved.outgoing = save_holders(out, *column.outgoing, old.outgoing);
        saved.incoming = save_holders(out, *column.incoming, old.incoming);
        saved.pair_values = save_pair_values(out, column, old.pair_values);
        saved.later_edges = out.add_map(
            old.later_edges, column.later_edges,
            out.baseline.covers(*column.outgoing) || out.baseline.covers(out.state.edges.stamp));
    }
    out.frame.column_at.put(column.id.bits(), out.frame.columns.size());
    out.frame.columns.push_back(saved);
}

// Copy constructors may make new types known, so these loops go by position.
void save_columns(Recorder& out) {
    const Registry& registry = out.state.registry;
    out.frame.transient_count = static_cast<std::size_t>(
        std::count_if(registry.columns.begin(), registry.columns.end(),
                      [](const Column* column) { return is_transient(*column); }));
    for (std::size_t i = 0; i < registry.columns.size(); ++i) {
        Column& column = *registry.columns[i];
        save_local_pairs(out.state, column, out.frame);
        if (column.role != Role::entity || (!column.id.is_local() && out.state.alive(column.id)))
            save_column(out, column);
    }

    const std::size_t first = out.frame.pieces.size();
    for (const Column* column : registry.resources) {
        if (is_transient(*column)) continue;
        out.archive.keys.push_back(0);
        out.add_list(*column->type, column->id.index(),
                     [&](std::uint32_t /*key*/) { return column->resource; });
    }
    out.frame.resources = range_from(out.frame.pieces, first);
}

void save_marks(const State& state, Frame& frame, const SlotSet& marks) {
    for (auto page = marks.next_page(0); page != none; page = marks.next_page(page + 1)) {
        if (state.slot_table.pages[page]->local) continue;
        MarkedPage saved{page, {}};
        std::copy_n(marks.words(page), page_words, saved.words);
        if (next_bit(saved.words, page_words, 0) != none) frame.marks.push_back(saved);
    }
}

void save_readers(const State& state, Frame& frame) {
    const auto save = [&](const auto&... sets) {
        const std::size_t first = frame.marks.size();
        (save_marks(state, frame, sets), ...);
        return range_from(frame.marks, first);
    };
    for (const Reader* reader : state.readers) {
        if (reader->local) continue;
        // What a pass under way has yet to reach is still pending.
        frame.readers.push_back({reader->serial, reader->column->id, reader->target, reader->test,
                                 append(frame.text, reader->name.data(), reader->name.size()),
                                 save(reader->pending, reader->taken)});
    }
    for (const WatchState* watch : state.watches) {
        if (watch->local) continue;
        const std::size_t first = frame.entity_lists.size();
        for (std::size_t i = watch->dead_reported; i < watch->dead.size(); ++i) {
            if (!watch->dead[i].is_local()) frame.entity_lists.push_back(watch->dead[i]);
        }
        frame.watches.push_back({watch->serial, save(watch->members), save(watch->entered),
                                 save(watch->exited), range_from(frame.entity_lists, first),
                                 watch->member_count, watch->reported});
    }
}

}  // namespace

void capture_frame(const State& state, Archive& archive, const char* operation, Transfer transfer) {
    if (atomic_read(state.busy) % Storage::lock_unit != 0) {
        state.fail(ErrorCode::locked,
                   std::string{operation} +
                       "() was called inside a listener, a constructor or a destructor, while a "
                       "change is half done. Call it after the change has returned.");
    }
    archive.require_settled(state, operation);
    const StructureLock lock{state};
    Recorder out{state, archive, operation, transfer};
    // First what runs copy constructors, which may still reserve memory and so move an array.
    out.frame.timeline.assign(state.timeline, state, [&](const TypeInfo& type) -> const TypeInfo& {
        return archive.type_of(*state.registry.find(type));
    });
    save_columns(out);
    save_entities(out);
    save_pages(out);
    save_groups(state.slot_table, out.frame);
    out.frame.newborn = atomic_read(state.newborn.fixed) == 0 ? state.newborn.entity : Entity{};
    out.frame.newborn_in_run = state.newborn.in_run;
    out.frame.branch = state.branch;
    save_edges(out);
    save_readers(state, out.frame);
    out.finish();
}

}  // namespace weft::detail
