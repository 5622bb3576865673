// Saves the entity table.

#include "snapshot/changed_records.hpp"
#include "snapshot/recorder.hpp"

namespace weft::detail {

void save_entities(Recorder& out) {
    const EntityTable& table = out.state.entities;
    const SavedEntities old = out.previous != nullptr ? out.previous->entities : SavedEntities{};
    const bool same = out.baseline.covers_entities(out.state);
    out.archive.changed_records.reserve(ChangedRecords::words_for(table.dense.size()));
    const ChangedRecords changes{out.state, out.baseline, out.archive.changed_records};
    out.frame.entities = {
        .dense = out.add_array(old.dense, table.dense.data(), table.dense.size() * sizeof(Record),
                               [&](std::uint32_t chunk) { return changes.keeps_records(chunk); }),
        .free = out.add_array(
            old.free, table.spare.data(), table.free_count * sizeof(std::uint32_t),
            [&](std::uint32_t chunk) { return same || changes.keeps_free_list(chunk); }),
        .far_records = out.add_map(old.far_records, table.far_records, same),
        .ceilings = out.add_map(old.ceilings, table.ceilings, same),
        .packed = out.add_array(old.packed, table.packed.bytes.data(), table.packed.bytes.size(),
                                [&](std::uint32_t) { return out.baseline.covers(table.stamp); }),
        .packed_bytes = table.packed.bytes.size(),
        .packed_left = table.packed.left,
        .packing = table.packing,
        .dense_size = table.dense.size(),
        .spare_size = table.spare.size() - table.local_capacity,
        .free_count = table.free_count,
        .alive = table.alive,
        .known = table.known,
        .range_first = table.range_first,
        .range_end = table.range_end,
        .next = table.next,
        .max_generation = table.max_generation,
        .irregular_changes = table.irregular_changes};
}

}  // namespace weft::detail
