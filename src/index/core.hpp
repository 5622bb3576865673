#pragma once

#include <weft/detail/index/handle.hpp>

#include "base/shared_lock.hpp"
#include "query/matcher.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {

/// What every kind of index has: its marks, its shares, and a way to catch up.
class IndexCore : Pinned {
public:
    /// `of` is null for an order without keys.
    IndexCore(Storage& world, Column* of, const KeyReader& key_reader)
        : storage(world), tracker(world), column(of), reader(key_reader) {}
    virtual ~IndexCore() = default;
    /// Destroys it and returns its memory.
    virtual void destroy() noexcept = 0;
    [[nodiscard]] virtual std::size_t size() const = 0;

    /// Of threads that come here at once, the first does the work and the others wait.
    WEFT_INLINE void refresh() {
        if (WEFT_UNLIKELY(atomic_read(tracker.stale) != 0)) refresh_now();
    }

    Storage& storage;
    Tracker tracker;
    Column* column;
    KeyReader reader;
    /// Changed atomically.
    std::uint32_t shares = 1;
    /// What others must be made from to share it; null if none may.
    const IndexSpec* origin = nullptr;
    double cell = IndexHandle::any_cell;

protected:
    /// As the callback of catch_up().
    virtual void update(bool afresh) = 0;
    /// The slots of a word that belong in the index: the holders that are not hidden.
    [[nodiscard]] virtual Word members(std::uint32_t page, std::uint32_t w) const;

    /// The same for a whole page, and only for an index of a column's holders.
    void page_members(std::uint32_t page, Word* words) const;

    SharedLock lock;

private:
    WEFT_NOINLINE void refresh_now();
};

IndexCore& make_hash_index(Storage& storage, Column& column, const KeyReader& reader);
IndexCore& make_order_index(Storage& storage, Column& column, const KeyReader& reader);
IndexCore& make_space_index(Storage& storage, Column& column, const IndexSpec& spec);

}  // namespace weft::detail
