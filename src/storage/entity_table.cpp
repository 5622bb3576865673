#include <weft/detail/storage/entity_table.hpp>

#include <algorithm>

#include "storage/locals.hpp"

namespace weft::detail {
namespace {

// Indexes below this always have their records in `dense`.
constexpr std::size_t least_dense = 1024;

}  // namespace

EntityTable::EntityTable(Heap& heap, std::uint32_t last_generation)
    : dense(heap),
      spare(heap),
      max_generation(last_generation),
      far_records(heap),
      ceilings(heap),
      packed(heap) {}

EntityTable::~EntityTable() { dense.heap().destroy(locals); }

Record EntityTable::far_record(std::uint32_t index) const {
    if (index - first_local_index < local_capacity) return local_records[index - first_local_index];
    const std::uint64_t* bits = far_records.find(index);
    if (bits == nullptr && locals != nullptr) bits = locals->guests.find(index);
    return bits ? Record::unpack(*bits) : Record{};
}

Slot EntityTable::locate_far(Entity entity) const {
    const std::uint32_t at = entity.index() - first_local_index;
    if (at >= local_capacity) return locate_hashed(entity);
    return local_records[at].generation == entity.generation() ? local_records[at].slot : none;
}

Slot EntityTable::locate_hashed(Entity entity) const {
    const Record found = far_record(entity.index());
    return found.generation == entity.generation() ? found.slot : none;
}

void EntityTable::write_far(std::uint32_t index, Record value) noexcept {
    if (index - first_local_index < local_capacity) {
        local_records[index - first_local_index] = value;
    } else {
        const bool guest = locals != nullptr && locals->guests.find(index) != nullptr;
        (guest ? locals->guests : far_records).put(index, value.pack());
    }
}

void EntityTable::grow_spare(std::size_t size) {
    size += local_capacity;
    if (size <= spare.size()) return;
    Vector<std::uint32_t> larger{spare.heap()};
    larger.resize_for_overwrite(std::max(size, spare.size() + spare.size() / 2));
    std::copy_n(spare.begin(), free_count, larger.begin());
    std::copy_n(spare.end() - dying_count, dying_count, larger.end() - dying_count);
    spare.swap(larger);
}

void EntityTable::grow_dense(std::size_t size) {
    size = std::min<std::size_t>(std::max({size, dense.size() * 2, std::size_t{32}}),
                                 first_component_index);
    grow_spare(size + far_records.size());
    const std::size_t before = dense.size();
    dense.resize(size);
    if (far_records.empty()) return;
    for (const HashMap::Entry& entry : far_records.entries()) {
        if (entry.key < size)
            dense[static_cast<std::size_t>(entry.key)] = Record::unpack(entry.value);
    }
    for (std::size_t index = before; index < size; ++index) {
        if (dense[index].generation != 0) far_records.erase(index);
    }
}

void EntityTable::create(std::uint32_t index) {
    if (index < dense.size()) return;
    if (index < std::size_t{known} * 4 + least_dense && index < first_component_index) {
        return grow_dense(std::size_t{index} + 1);
    }
    grow_spare(dense.size() + far_records.size() + 1);
    far_records.reserve(far_records.size() + 1);
}

void EntityTable::reserve(std::size_t count) {
    if (count > free_count) unpack(count - free_count);
    if (count <= free_count) return;
    const std::size_t fresh = std::min<std::size_t>(count - free_count, range_end - next);
    const std::size_t end = next + fresh;
    if (end <= dense.size()) return;
    if (end / 4 <= known + fresh + least_dense / 4) return grow_dense(end);
    grow_spare(dense.size() + far_records.size() + fresh);
    far_records.reserve(far_records.size() + fresh);
}

std::uint32_t EntityTable::upcoming_index() noexcept {
    if (free_count != 0) return spare[free_count - 1];
    if (is_packed()) return packed.left.front.index();
    while (next < range_end && record(next).generation != 0) ++next;
    return next;
}

Entity EntityTable::issue_slowly(Slot slot) {
    if (free_count == 0) unpack(1);
    std::uint32_t index = 0;
    if (free_count != 0) {
        index = spare[--free_count];
    } else {
        while (next < range_end && record(next).generation != 0) ++next;
        if (next == range_end) {
            fail(dense.heap().errors, ErrorCode::out_of_indexes,
                 "spawn() found every index from " + std::to_string(range_first) + " to " +
                     std::to_string(range_end - 1) +
                     " alive or retired. Destroy some entities, or widen the range with "
                     "set_id_range().");
        }
        create(next);
        index = next++;
        ++known;
    }
    const Record issued{record(index).generation + 1, slot};
    write(index, issued);
    ++alive;
    return {index, issued.generation};
}

std::uint32_t EntityTable::issue_run(Slot first, std::uint32_t count, Entity* handles) {
    if (free_count == 0) unpack(count);
    if (free_count != 0) {
        count = std::min(count, free_count);
        for (std::uint32_t i = 0; i < count; ++i) handles[i] = issue(first + i);
        return count;
    }
    handles[0] = issue_slowly(first);
    const std::uint32_t start = next - 1;
    const auto end = static_cast<std::uint32_t>(std::min<std::size_t>(range_end, dense.size()));
    if (start >= end) return 1;
    count = std::min(count, end - start);
    Record* records = dense.data() + start;
    // Counted loops without exits, which the vectoriser recognises.
    std::uint32_t used = 0;
    for (std::size_t i = 1; i < count; ++i) used |= records[i].generation;
    if (used != 0) return 1;
    for (std::uint32_t i = 0; i < count; ++i) records[std::size_t{i}] = {1, first + i};
    for (std::uint32_t i = 0; i < count; ++i) handles[std::size_t{i}] = {start + i, 1};
    next += count - 1;
    known += count - 1;
    alive += count - 1;
    return count;
}

void EntityTable::revoke(Entity entity) noexcept {
    if (entity.is_local()) return retire_local(*this, entity.index(), entity.generation() - 1);
    --alive;
    if (entity.generation() > 1) {
        write(entity.index(), {entity.generation() - 1, slot_limit + free_count});
        spare[free_count++] = entity.index();
        return;
    }
    if (entity.index() < dense.size()) {
        dense[entity.index()] = {};
    } else {
        far_records.erase(entity.index());
    }
    next = entity.index();
    --known;
}

void EntityTable::issue_at(Entity entity, Slot slot) {
    const std::uint32_t index = entity.index();
    if (is_packed() && index < packing.end && record(index).generation == 0) unpack_all();
    const Record old = record(index);
    ++irregular_changes;
    if (old.generation == 0) {
        create(index);
        ++known;
    } else if (old.generation > entity.generation()) {
        ceilings.put(index, old.generation);
    }
    if (old.slot != none) {
        const std::uint32_t last = spare[--free_count];
        spare[old.slot - slot_limit] = last;
        write(last, {record(last).generation, old.slot});
    }
    write(index, {entity.generation(), slot});
    if (!is_component_id(entity)) ++alive;
}

void EntityTable::retire_slowly(Entity entity) noexcept {
    if (entity.is_local()) return retire_local(*this, entity.index(), entity.generation());
    retire_irregularly(entity);
}

void EntityTable::retire_irregularly(Entity entity) noexcept {
    const std::uint32_t index = entity.index();
    Record dead{entity.generation(), none};
    ++irregular_changes;
    if (const std::uint64_t* ceiling = ceilings.find(index)) {
        dead.generation = static_cast<std::uint32_t>(*ceiling);
        ceilings.erase(index);
    }
    if (index >= range_first && index < range_end && dead.generation < max_generation) {
        dead.slot = slot_limit + free_count;
        spare[free_count++] = index;
    }
    write(index, dead);
    if (!is_component_id(entity)) --alive;
}

void EntityTable::set_range(std::uint32_t first, std::uint32_t end) {
    if (first == range_first && end == range_end) return;
    unpack_all();
    const auto list = [&](std::uint32_t position, Slot slot) {
        write(spare[position], {record(spare[position]).generation, slot});
    };
    for (std::uint32_t i = 0; i < free_count; ++i) list(i, none);
    free_count = 0;
    const auto consider = [&](std::uint64_t index, Record found) {
        if (index >= first && index < end && found.slot == none && found.generation != 0 &&
            found.generation < max_generation) {
            spare[free_count++] = static_cast<std::uint32_t>(index);
        }
    };
    for (std::size_t i = first; i < std::min<std::size_t>(end, dense.size()); ++i) {
        consider(i, dense[i]);
    }
    for (const HashMap::Entry& entry : far_records.entries())
        consider(entry.key, Record::unpack(entry.value));
    std::sort(spare.begin(), spare.begin() + free_count, [](auto a, auto b) { return a > b; });
    for (std::uint32_t i = 0; i < free_count; ++i) list(i, slot_limit + i);
    range_first = next = first;
    range_end = end;
}

}  // namespace weft::detail
