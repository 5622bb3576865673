#include "snapshot/frame.hpp"

namespace weft::detail {

Frame::Frame(Heap& heap)
    : pieces(heap),
      page_groups(heap),
      groups(heap),
      columns(heap),
      column_at(heap),
      left_out_pairs(heap),
      local_pairs(heap),
      readers(heap),
      watches(heap),
      timeline(heap),
      marks(heap),
      entity_lists(heap),
      text(heap) {}

template <class Visit> void Frame::zip_lists(const Frame& other, Visit visit) {
    visit(pieces, other.pieces);
    visit(page_groups, other.page_groups);
    visit(groups, other.groups);
    visit(columns, other.columns);
    visit(column_at, other.column_at);
    visit(left_out_pairs, other.left_out_pairs);
    visit(local_pairs, other.local_pairs);
    visit(readers, other.readers);
    visit(watches, other.watches);
    visit(marks, other.marks);
    visit(entity_lists, other.entity_lists);
    visit(text, other.text);
}

void Frame::take_back() const noexcept {
    for (const Piece& piece : pieces) piece.passed_on = false;
}

void Frame::clear(ChunkPool& pool, bool Piece::* kept) noexcept {
    for (const Piece& piece : pieces) {
        if (!(piece.*kept)) pool.release(*piece.chunk);
    }
    drop_events(timeline);
    zip_lists(*this, [](auto& list, const auto& /*same*/) { list.clear(); });
}

void Frame::reserve_like(const Frame& other) {
    zip_lists(other, [](auto& list, const auto& model) { list.reserve(model.size()); });
}

}  // namespace weft::detail
