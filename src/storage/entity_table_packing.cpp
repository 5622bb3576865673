// After a peak, the table is mostly records of free indexes, and the order of their reuse. That is
// packed, and `dense` is cut short; the few living entities beyond it get far records. Spawns
// unpack as much as they need, into far records too, until those are so many that `dense` is worth
// having back. So finding an entity in `dense` is as it always was.

#include <weft/detail/storage/entity_table.hpp>

#include "base/shrink.hpp"
#include "storage/handle_packer.hpp"

namespace weft::detail {
namespace {

// A smaller table is left as it is.
constexpr std::size_t least_records = 4096;
// The most entities that packing may cost their place in `dense`.
constexpr std::size_t most_displaced = 32768;
// How many records of `dense` it must save to displace one entity.
constexpr std::size_t price_of_displacing = 16;
constexpr std::size_t least_unpacked = 64;

// Whether it is of a living entity, or of an index that is not to be reused.
bool must_stay(Record record) {
    return record.generation != 0 && (record.slot < slot_limit || record.slot == none);
}

template <class Visit> void for_each_staying(const HashMap& far_records, Visit visit) {
    for (const HashMap::Entry& entry : far_records.entries()) {
        if (entry.key != HashMap::vacant && must_stay(Record::unpack(entry.value))) visit(entry);
    }
}

}  // namespace

bool EntityTable::is_past_a_peak() const {
    return std::uint64_t{free_count} + packed.left.count >=
           std::max<std::uint64_t>(least_records, std::uint64_t{alive} * 4);
}

std::size_t EntityTable::best_dense_size(std::size_t most_left_out) const {
    std::size_t best = dense.size();
    std::size_t least_cost = best;
    std::size_t left_out = 0;
    for (std::size_t size = dense.size(); size-- > 0;) {
        if (must_stay(dense[size]) && ++left_out > most_left_out) break;
        const std::size_t cost = size + left_out * price_of_displacing;
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = size;
    }
    return best;
}

bool EntityTable::shrink() {
    const std::size_t records = dense.size() + far_records.size();
    const std::size_t full_size = std::max(dense.size(), is_packed() ? packing.dense_size : 0);
    const std::size_t limit =
        std::min(most_displaced, (std::size_t{free_count} + packed.left.count) / 8);
    std::size_t far_count = 0;
    std::size_t displaced = 0;
    for_each_staying(far_records, [&](const HashMap::Entry& entry) {
        ++(entry.key < full_size ? displaced : far_count);
    });
    const std::size_t size = records >= least_records
                                 ? best_dense_size(limit / 2 - std::min(limit / 2, displaced))
                                 : records;
    displaced += static_cast<std::size_t>(
        std::count_if(dense.begin() + std::min(size, dense.size()), dense.end(), must_stay));
    const std::size_t kept = size + far_count + displaced;
    if (kept * 4 >= records) {
        // A restore may have left more room than there are records.
        detail::shrink(dense);
        detail::shrink(far_records);
        detail::shrink(ceilings);
        detail::shrink(packed.bytes);
        const std::size_t all = records + local_capacity;
        if (is_wasteful(spare.bytes(), all * sizeof(std::uint32_t))) {
            spare.resize_for_overwrite(all);
            reallocate(spare, all);
        }
        return false;
    }

    Heap& heap = dense.heap();
    TablePacking state{is_packed() ? packing.next : next, 0, full_size, far_count + limit};
    HandlePacker packer{heap};
    for_each_free([&](Entity handle) {
        packer.push(handle);
        state.end = std::max(state.end, handle.index() + 1);
    });
    PackedHandles list = std::move(packer).finish();
    Vector<Record> low{heap};
    low.resize(size);
    HashMap high{heap};
    high.reserve(kept - size);
    for (std::size_t index = 0; index < dense.size(); ++index) {
        if (!must_stay(dense[index])) continue;
        if (index < size) {
            low[index] = dense[index];
        } else {
            high.put(index, dense[index].pack());
        }
    }
    for_each_staying(far_records,
                     [&](const HashMap::Entry& entry) { high.put(entry.key, entry.value); });
    Vector<std::uint32_t> room{heap};
    room.resize_for_overwrite(kept + local_capacity);

    dense.swap(low);
    spare.swap(room);
    far_records = std::move(high);
    packed = std::move(list);
    packing = state;
    free_count = 0;
    next = is_packed() ? none : state.next;
    ++irregular_changes;
    return true;
}

void EntityTable::unpack(std::size_t count) {
    if (!is_packed()) return;
    count = std::min<std::size_t>(std::max(count, least_unpacked), packed.left.count);
    const auto count_beyond = [&](std::size_t size) {
        std::size_t found = 0;
        PackedHandles::Position left = packed.left;
        for (std::size_t i = 0; i < count; ++i) found += packed.pop(left).index() >= size ? 1U : 0U;
        return found;
    };
    if (packing.dense_size > dense.size() &&
        far_records.size() + count_beyond(dense.size()) > packing.far_limit) {
        count = packed.left.count;
        grow_dense(packing.dense_size);
    }
    const std::size_t far_count = far_records.size() + count_beyond(dense.size());
    far_records.reserve(far_count);
    grow_spare(dense.size() + far_count);

    const auto added = static_cast<std::uint32_t>(count);
    const auto list = [&](std::uint32_t position, Entity handle) {
        spare[position] = handle.index();
        write(handle.index(), {handle.generation(), slot_limit + position});
    };
    for (std::uint32_t i = free_count; i-- > 0;)
        list(i + added, {spare[i], record(spare[i]).generation});
    for (std::uint32_t i = added; i-- > 0;) list(i, packed.pop(packed.left));
    free_count += added;
    ++irregular_changes;
    if (is_packed()) return;
    next = packing.next;
    packed.bytes.release();
}

}  // namespace weft::detail
