#include "doors/view_history.hpp"

#include <algorithm>

#include "snapshot/archive.hpp"
#include "snapshot/transfer.hpp"

namespace weft::detail {
namespace {

const Chunk* chunk_with_key(std::span<const Piece> sorted, std::uint32_t key) {
    const auto found = std::ranges::lower_bound(sorted, key, {}, &Piece::key);
    return found != sorted.end() && found->key == key ? found->chunk : nullptr;
}

const void* listed_value(const Chunk& list, const TypeInfo& type, std::uint32_t key) {
    const std::span<const std::uint32_t> keys = list.keys(type);
    const auto found = std::ranges::find(keys, key);
    if (found == keys.end()) return nullptr;
    return list.list_value(type, static_cast<std::size_t>(found - keys.begin()));
}

// Not for the `fields` layout.
const void* saved_value(std::span<const Piece> holders, const TypeInfo& type, Slot slot) {
    const Chunk* chunk = chunk_with_key(holders, page_of(slot));
    if (chunk == nullptr) return nullptr;
    if (chunk->form == Chunk::Form::list) return listed_value(*chunk, type, slot);
    if (!test_bit(chunk->words(), offset_of(slot))) return nullptr;
    return chunk->block_values() + offset_of(slot) * type.size;
}

ShapedValue saved_lane(std::span<const Piece> holders, const Shape& shape, Slot slot,
                       std::span<const std::size_t>& path) {
    const Chunk* chunk = chunk_with_key(holders, page_of(slot));
    if (chunk == nullptr || !test_bit(chunk->words(), offset_of(slot)) || path.empty() ||
        path[0] >= shape.field_count)
        return {};
    const ShapeField& field = shape.fields[path[0]];
    path = path.subspan(1);
    return {field.shape, lane_element(chunk->block_values(), field, offset_of(slot))};
}

EdgeId saved_edge(const Frame& frame, const SavedColumn& relation, Slot source, Slot target) {
    const auto* outgoing = static_cast<const Outgoing*>(
        saved_value(frame[relation.outgoing], {.name = {}, .size = sizeof(Outgoing)}, source));
    if (outgoing == nullptr) return none;
    EdgeId id = outgoing->first;
    do {
        const Chunk& chunk = *frame[frame.edges.pieces][id / EdgePool::chunk_size].chunk;
        const Edge& edge = reinterpret_cast<const Edge*>(chunk.data())[id % EdgePool::chunk_size];
        if (edge.target() == target) return id;
        id = edge.next[Side::source];
    } while (id != outgoing->first);
    return none;
}

// The values of pairs and resources lie in lists that are keyed by the index of their type's id.
ShapedValue find_listed(const Frame& frame, Range lists, const SavedColumn* home,
                        std::uint32_t key) {
    if (home == nullptr || key == none) return {};
    for (const Piece& piece : frame[lists]) {
        if (piece.key != home->id.index()) continue;
        if (const void* value = listed_value(*piece.chunk, *home->type, key))
            return {home->type->shape, value};
    }
    return {};
}

bool same_chunks(std::span<const Piece> a, std::span<const Piece> b) {
    return std::ranges::equal(a, b, {}, &Piece::chunk, &Piece::chunk);
}

}  // namespace

HistoryView::HistoryView(const History& history) : archive_(HistoryAccess::archive(history)) {}

bool HistoryView::is_of(WorldView world) const {
    return archive_ != nullptr && archive_->is_of(state_of(world));
}

std::uint64_t HistoryView::version() const { return archive_->settled; }

World HistoryView::copy_of(const World& world, std::size_t steps) const {
    World copy = private_blank_like(world);
    restore_frame(state_of(Internals::storage(copy)), *archive_, archive_->frame(steps), {},
                  "restore");
    return copy;
}

std::vector<bool> HistoryView::changed_pages(std::size_t steps) const {
    const Frame* frames[] = {&archive_->frame(steps), &archive_->frame(steps + 1)};
    std::vector<bool> changed(
        std::max(frames[0]->page_groups.size(), frames[1]->page_groups.size()));
    const auto mark = [&](std::span<const Piece> pieces, std::span<const Piece> unless_in) {
        for (const Piece& piece : pieces) {
            if (chunk_with_key(unless_in, piece.key) != piece.chunk) changed[piece.key] = true;
        }
    };
    for (std::size_t side = 0; side < 2; ++side) {
        const Frame& one = *frames[side];
        const Frame& other = *frames[1 - side];
        const bool same_edges = same_chunks(one[one.edges.pieces], other[other.edges.pieces]);
        mark(one[one.pages], other[other.pages]);
        for (const SavedColumn& column : one.columns) {
            const SavedColumn* found = other.find(column.id);
            const SavedColumn twin = found != nullptr ? *found : SavedColumn{};
            mark(one[column.holders], other[twin.holders]);
            // Neither edges nor their values are kept by page.
            if (!same_edges || !same_chunks(one[column.pair_values], other[twin.pair_values]))
                mark(one[column.outgoing], {});
        }
    }
    return changed;
}

ShapedValue HistoryView::value(std::size_t steps, Entity entity, Id id,
                               std::span<const std::size_t>& path) const {
    const Frame& frame = archive_->frame(steps);
    const SavedColumn* column = frame.find(id.is_pair() ? id.relation() : id.entity());
    const Slot slot = slot_in_frame(frame, entity);
    if (column == nullptr || (entity && slot == none)) return {};
    const TypeInfo& type = *column->type;
    ShapedValue found;
    if (id.is_pair()) {
        if (!entity) return {};
        found = find_listed(frame, column->pair_values,
                            type.size != 0 ? column : frame.find(id.target()),
                            saved_edge(frame, *column, slot, slot_in_frame(frame, id.target())));
    } else if (type.size == 0 || type.shape == nullptr) {
        return {};
    } else if (!entity) {
        found = find_listed(frame, frame.resources, column, 0);
    } else if (type.layout == Layout::fields) {
        found = saved_lane(frame[column->holders], *type.shape, slot, path);
    } else {
        found = {type.shape, saved_value(frame[column->holders], type, slot)};
    }
    return found.shape != nullptr && found.data != nullptr ? found : ShapedValue{};
}

}  // namespace weft::detail
