#pragma once

#include "snapshot/frame.hpp"

namespace weft::detail {

/// Which parts of a world's entity table still equal those of a baseline's frame. Stamping each
/// record would slow down every spawn, so this works it out, in time that follows the changes.
class ChangedRecords {
public:
    /// `chunks` is working memory, with room for words_for() the table or the baseline's.
    ChangedRecords(const Storage& storage, const Baseline& baseline, Vector<Word>& chunks) noexcept;
    static std::size_t words_for(std::size_t records) {
        return records / records_per_chunk / 64 + 1;
    }

    [[nodiscard]] bool keeps_records(std::uint32_t chunk) const {
        return known_ && !test_bit(chunks_.data(), chunk);
    }
    [[nodiscard]] bool keeps_free_list(std::uint32_t chunk) const {
        return (chunk + 1) * (Chunk::span_bytes / sizeof(std::uint32_t)) <= free_kept_;
    }

    [[nodiscard]] bool keeps_packed_list(std::uint32_t /*chunk*/) const { return known_; }

private:
    void note(std::uint32_t index);
    void compare(const Page& page, const Piece* old);
    void walk_free_list(const Frame& before);

    const EntityTable& table_;
    Vector<Word>& chunks_;
    bool known_;
    /// The free list is as it was up to here.
    std::size_t free_kept_ = 0;
};

}  // namespace weft::detail
