#include "snapshot/archive.hpp"

#include <mutex>

namespace weft::detail {
namespace {

// An index beyond the dense records is sought among the entries as HashMap::find() would.
Record any_record(const Frame& frame, std::uint32_t index) {
    if (index < frame.entities.dense_size) return frame.record(index);
    using Entry = HashMap::Entry;
    constexpr std::size_t per_chunk = Chunk::span_bytes / sizeof(Entry);
    const std::span<const Piece> pieces = frame[frame.entities.far_records.pieces];
    if (pieces.empty()) return {};
    const std::size_t mask = frame.entities.far_records.capacity - 1;
    for (auto at = static_cast<std::size_t>(mix(index) & mask);; at = (at + 1) & mask) {
        const Entry entry =
            reinterpret_cast<const Entry*>(pieces[at / per_chunk].chunk->data())[at % per_chunk];
        if (entry.key == index) return Record::unpack(entry.value);
        if (entry.key == HashMap::vacant) return {};
    }
}

bool has_frame_with(const FrameKeeper& keeper, Entity entity) {
    const auto& archive = static_cast<const Archive&>(keeper);
    for (std::size_t steps = 0; steps < archive.count; ++steps) {
        if (slot_in_frame(archive.frame(steps), entity) != none) return true;
    }
    return false;
}

// Called when the archive or its world goes, whichever is first.
void leave_keepers(Storage& world, void* archive) noexcept {
    const FrameKeeper& keeper = *static_cast<Archive*>(archive);
    const std::lock_guard guard{world.readers_lock};
    *keeper.keeper_link = keeper.next_keeper;
    if (keeper.next_keeper != nullptr) keeper.next_keeper->keeper_link = keeper.keeper_link;
}

}  // namespace

Slot slot_in_frame(const Frame& frame, Entity entity) {
    const Record record = any_record(frame, entity.index());
    return record.generation == entity.generation() && record.slot < slot_limit ? record.slot
                                                                                : none;
}

Archive::Archive(const Storage& world, Allocator* allocator, std::size_t frame_limit)
    : heap(allocator, world.heap.errors),
      origin(const_cast<Storage*>(&world), this, leave_keepers, WeakWorld::Kind::archive),
      chunks(heap),
      frames(heap),
      limit(frame_limit),
      defined(heap),
      copies(heap),
      keys(heap),
      changed_records(heap),
      stock(heap) {
    holds = has_frame_with;
    const std::lock_guard guard{world.readers_lock};
    keeper_link = &state_of(world).dispatch.keepers;
    next_keeper = std::exchange(*keeper_link, this);
    if (next_keeper != nullptr) next_keeper->keeper_link = &next_keeper;
}

Archive::~Archive() {
    origin.cut();
    for (Frame* held : frames) {
        held->clear(chunks, &Piece::passed_on);
        heap.destroy(held);
    }
    for (const HashMap::Entry& entry : defined.entries()) {
        if (entry.key != HashMap::vacant)
            heap.destroy(defined.find_pointer<DefinedType>(entry.key));
    }
}

Frame& Archive::open_frame() {
    // One to fill, and one more for the capture after it.
    while (frames.size() < std::min(count + 1, limit) + 1) {
        frames.reserve(frames.size() + 1);
        frames.insert(frames.empty() ? 0 : newest + 1, heap.make<Frame>(heap));
    }
    return *frames[(newest + 1) % frames.size()];
}

void Archive::close_frame() noexcept {
    newest = (newest + 1) % frames.size();
    if (count < limit) {
        ++count;
    } else {
        frame(count).clear(chunks, &Piece::passed_on);
    }
}

void Archive::drop_newest() noexcept {
    Frame& dropped = frame(0);
    newest = (newest + frames.size() - 1) % frames.size();
    --count;
    frame(0).take_back();
    dropped.clear(chunks, &Piece::inherited);
}

void Archive::use_this_binary() noexcept {
    holds = has_frame_with;
    origin.set_disposer(leave_keepers);
}

void Archive::require_settled(const Storage& world, const char* operation) const {
    if (!world.registry.in_plugin || !is_of(world)) return;
    world.fail(ErrorCode::locked, std::string{operation} +
                                      "() was called in a plugin's module, before the world's "
                                      "snapshots have been migrated. Call it after the load.");
}

const TypeInfo& Archive::type_of(const Column& column) {
    if (column.role != Role::defined) return *column.type;
    auto* copy = defined.find_pointer<DefinedType>(column.id.bits());
    if (copy == nullptr) {
        defined.reserve(defined.size() + 1);
        copy = column.storage->registry.home->define(heap, Registry::spec_of(column));
        defined.put_pointer(column.id.bits(), copy);
    }
    return copy->info;
}

}  // namespace weft::detail
