#include "snapshot/recorder.hpp"

#include <cstring>

#include "base/atomic.hpp"

namespace weft::detail {

Recorder::Recorder(const State& world, Archive& into, const char* name, Transfer how)
    : state(world),
      archive(into),
      baseline(into.baseline()),
      operation(name),
      transfer(how),
      frame(into.open_frame()),
      previous(baseline.frame) {
    archive.copies.clear();
    archive.keys.clear();
}

Recorder::~Recorder() {
    if (finished_) return;
    if (previous != nullptr) previous->take_back();
    frame.clear(archive.chunks, &Piece::inherited);
}

Range Recorder::share(std::span<const Piece> pieces) {
    const std::size_t first = frame.pieces.size();
    for (const Piece& piece : pieces) share(piece);
    return range_from(frame.pieces, first);
}

Chunk& Recorder::add_fresh(ChunkSize size, Chunk::Form form, std::uint32_t key) {
    frame.pieces.reserve(frame.pieces.size() + 1);
    Chunk& chunk = archive.chunks.take(size, form);
    frame.pieces.push_reserved({&chunk, key});
    return chunk;
}

Chunk& Recorder::add_plain(const Piece* old, ChunkSize size, Chunk::Form form, std::uint32_t key) {
    if (archive.trusts_values || old == nullptr || !size.fits(*old->chunk))
        return add_fresh(size, form, key);
    share(*old);
    return *old->chunk;
}

void Recorder::add_bytes(const Piece* old, const void* from, std::size_t bytes, std::uint32_t key) {
    if (old != nullptr && old->chunk->count != bytes) old = nullptr;
    if (old != nullptr && archive.trusts_values &&
        std::memcmp(old->chunk->data(), from, bytes) == 0)
        return share(*old);
    Chunk& chunk = add_plain(old, ChunkSize::of_bytes(bytes), Chunk::Form::bytes, key);
    chunk.count = static_cast<std::uint32_t>(bytes);
    copy_later(chunk.data(), from, bytes);
}

SavedMap Recorder::add_map(const SavedMap& old, const HashMap& map, bool unchanged) {
    if (map.empty()) return {};
    if (unchanged) return {share(earlier(old.pieces)), map.size(), old.capacity};
    const Vector<HashMap::Entry>& entries = map.entries();
    return {add_array(old.pieces, entries.data(), entries.size() * sizeof entries[0],
                      [](std::uint32_t /*key*/) { return false; }),
            map.size(), entries.size()};
}

void Recorder::add_block(const Piece* old, const TypeInfo& type, const Block& block) {
    require_copyable(state, operation, type, transfer);
    std::byte* values = block.column->values(block);
    Chunk& chunk = add_plain(type.trivial ? old : nullptr, ChunkSize::of_block(type),
                             Chunk::Form::block, block.page);
    if (type.trivial) {
        copy_later(chunk.words(), block.words, sizeof block.words);
        for_each_extent(type, block.words, [&](std::size_t start, std::size_t length) {
            copy_later(chunk.block_values() + start, values + start, length);
        });
        return;
    }
    std::fill_n(chunk.words(), page_words, 0);
    chunk.owned = &type;
    transfer_page_values(type, chunk.words(), chunk.block_values(), block.words, values);
}

// The next capture builds its frame before it drops one. Making room for that now means that a full
// archive allocates only when its frames grow.
void Recorder::prepare_next_capture() {
    Frame& next = *archive.frames[(archive.newest + 2) % archive.frames.size()];
    const Finally give_back{[&] {
        drop_events(next.timeline);
        while (!archive.stock.empty()) archive.chunks.release(*archive.stock.pop_back());
    }};
    next.reserve_like(frame);
    next.timeline.assign(frame.timeline, state,
                         [](const TypeInfo& type) -> const TypeInfo& { return type; });
    for (const Piece& piece : frame.pieces) {
        const Chunk& chunk = *piece.chunk;
        const bool plain = chunk.owned == nullptr && chunk.form != Chunk::Form::list;
        if (piece.inherited || (plain && !archive.trusts_values)) continue;
        archive.stock.reserve(archive.stock.size() + 1);
        archive.stock.push_reserved(
            &archive.chunks.take({chunk.capacity, chunk.alignment}, chunk.form));
    }
}

void Recorder::finish() {
    if (archive.count + 1 == archive.limit && !archive.single_use) prepare_next_capture();
    for (const Archive::Copy& copy : archive.copies) std::memcpy(copy.to, copy.from, copy.bytes);
    finished_ = true;
    // Other threads may be capturing the same world. Nothing else that reads it reads this.
    archive.settled =
        atomic_add(const_cast<std::uint64_t&>(state.slot_table.stamp), std::uint64_t{1});
    archive.close_frame();
}

}  // namespace weft::detail
