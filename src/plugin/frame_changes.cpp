#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/frame_changes.hpp"

#include "mutation/watch_state.hpp"

namespace weft::detail {
namespace {

// The pieces stay in the frame, outside the range, and so are still released with it.
void drop_keyed(Frame& frame, Range& range, std::uint32_t key) noexcept {
    Piece* const first = frame.pieces.data() + range.first;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < range.count; ++i) {
        if (first[i].key != key) std::swap(first[kept++], first[i]);
    }
    range.count = kept;
}

// Calls `visit(LeftOutPair)` for each pair with a value of the change's old type.
template <class Visit>
void for_each_saved_pair(const Frame& frame, const TypeChange& change, Visit visit) {
    for (const SavedColumn& relation : frame.columns) {
        for (const Piece& piece : frame[relation.pair_values]) {
            if (piece.key != change.column->id.index()) continue;
            for (const EdgeId edge : piece.chunk->keys(*change.from)) visit({relation.id, edge});
        }
    }
}

// What a watch of the id remembers no longer holds, so after a restore it starts afresh.
void forget_watches(Frame& frame, const Column& column) noexcept {
    if (column.observers == nullptr) return;
    for (const WatchState* watch : column.observers->watches) {
        for (std::size_t i = frame.watches.size(); i-- > 0;) {
            if (frame.watches[i].serial == watch->serial) frame.watches.erase(i);
        }
    }
}

}  // namespace

FrameChanges::~FrameChanges() {
    for (const auto& [old, made] : chunks_) {
        if (Chunk* spare = committed_ ? old : made) archive_.chunks.release(*spare);
    }
}

bool FrameChanges::stage_chunk(const TypeChange& change, Chunk& old) {
    const auto [entry, added] = chunks_.try_emplace(&old, nullptr);
    if (!added) return true;
    const TypeInfo& type = *change.to;
    if (change.fate == TypeChange::Fate::lost) {
        entry->second = &archive_.chunks.take(ChunkSize::of_bytes(0), Chunk::Form::bytes);
        return true;
    }
    const bool is_block = old.form == Chunk::Form::block;
    Chunk& made = archive_.chunks.take(
        is_block ? ChunkSize::of_block(type) : ChunkSize::of_list(type, old.count), old.form);
    entry->second = &made;
    if (!type.trivial) made.owned = &type;
    if (is_block) {
        std::fill_n(made.words(), page_words, 0);
        return change.make_page(made.words(), made.block_values(), old.words(), old.block_values());
    }
    for (; made.count < old.count; ++made.count) {
        if (!change.make(made.list_value(type, made.count),
                         old.list_value(*change.from, made.count)))
            return false;
    }
    std::copy_n(old.keys(*change.from).data(), old.count, made.keys(type).data());
    return true;
}

bool FrameChanges::stage() {
    bool fine = true;
    for (Frame* frame : archive_.frames) {
        std::size_t left_out = frame->left_out_pairs.size();
        for (const TypeChange& change : changes_) {
            fine = fine && queues_.emplace_back(frame->timeline, change).fill();
            if (change.fate == TypeChange::Fate::kept) continue;
            for_each_saved_piece(*frame, change.column->id, [&](const Piece& piece) {
                fine = fine && stage_chunk(change, *piece.chunk);
            });
            if (change.fate == TypeChange::Fate::lost)
                for_each_saved_pair(*frame, change, [&](LeftOutPair /*pair*/) { ++left_out; });
        }
        frame->left_out_pairs.reserve(left_out);
    }
    return fine;
}

void FrameChanges::commit_change(Frame& frame, const TypeChange& change) noexcept {
    const Entity id = change.column->id;
    auto* saved = const_cast<SavedColumn*>(frame.find(id));
    if (saved == nullptr) return;
    saved->type = change.to;
    const bool lost = change.fate == TypeChange::Fate::lost;
    if (lost) {
        for_each_saved_pair(frame, change,
                            [&](LeftOutPair pair) { frame.left_out_pairs.push_reserved(pair); });
    }
    for_each_saved_piece(frame, id, [&](const Piece& piece) {
        if (change.fate != TypeChange::Fate::kept) {
            const_cast<Piece&>(piece).chunk = chunks_.find(piece.chunk)->second;
        } else if (piece.chunk->owned != nullptr) {
            piece.chunk->owned = change.to;
        }
    });
    if (!lost) return;
    saved->holders = {};
    for (SavedColumn& relation : frame.columns) drop_keyed(frame, relation.pair_values, id.index());
    drop_keyed(frame, frame.resources, id.index());
    forget_watches(frame, *change.column);
}

void FrameChanges::commit() noexcept {
    committed_ = true;
    for (QueueChange& queue : queues_) queue.exchange();
    for (Frame* frame : archive_.frames) {
        for (const TypeChange& change : changes_) commit_change(*frame, change);
    }
}

void rematch_readers(const State& state, Archive& archive) noexcept {
    const auto has_serial = [](const auto& list, std::uint64_t serial, auto serial_of) {
        return std::ranges::find(list, serial, serial_of) != list.end();
    };
    for (Frame* frame : archive.frames) {
        for (const Reader* reader : state.readers) {
            if (reader->name.empty() ||
                has_serial(frame->readers, reader->serial, &SavedReader::serial))
                continue;
            SavedReader* alike =
                std::ranges::find_if(frame->readers, [&](const SavedReader& saved) {
                    return saved.id == reader->column->id && saved.test == reader->test &&
                           saved.target == reader->target &&
                           frame->name(saved.name) ==
                               std::string_view{reader->name.data(), reader->name.size()} &&
                           !has_serial(state.readers, saved.serial, &Reader::serial);
                });
            if (alike != frame->readers.end()) alike->serial = reader->serial;
        }
        std::ranges::sort(frame->readers, {}, &SavedReader::serial);
    }
}

}  // namespace weft::detail

#endif
