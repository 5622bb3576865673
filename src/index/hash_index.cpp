#include <algorithm>

#include "index/core.hpp"
#include "query/code_table.hpp"

namespace weft::detail {
namespace {

class HashIndex final : public IndexCore {
public:
    HashIndex(Storage& world, Column& of, const KeyReader& key_reader)
        : IndexCore(world, &of, key_reader), table(world) {}
    void destroy() noexcept override { storage.heap.destroy(this); }
    [[nodiscard]] std::size_t size() const override { return table.size(); }

    CodeTable table;

private:
    // Changes lie far apart. Taking some at a time lets their cache misses overlap.
    void update(bool afresh) override {
        if (afresh) table.release();
        Slot batch[2 * batch_size];
        std::size_t count = 0;
        tracker.for_each_marked([&](std::uint32_t page, std::uint32_t w, Word bits) {
            const Slot first = page * page_slots + w * 64;
            const Word present = members(page, w);
            for (const std::uint32_t bit : SetBits{bits & ~present}) table.erase(first + bit);
            for (const std::uint32_t bit : SetBits{bits & present}) {
                table.prefetch_node(batch[count++] = first + bit);
                prefetch(&storage.page(first).handles[w * 64 + bit]);
            }
            if (count >= batch_size) put({batch, std::exchange(count, 0)});
        });
        put({batch, count});
    }

    void put(std::span<const Slot> slots) {
        std::uint64_t codes[2 * batch_size];
        for (std::size_t i = 0; i < slots.size(); ++i) {
            codes[i] = reader.code(reader, *column, slots[i]);
            if (codes[i] != table.code_at(slots[i])) table.prefetch_entries(slots[i], codes[i]);
        }
        for (std::size_t i = 0; i < slots.size(); ++i)
            table.put(slots[i], storage.handle(slots[i]), codes[i]);
    }

    static constexpr std::size_t batch_size = 64;
};

WEFT_INLINE const CodeTable& current_table(IndexCore& core) {
    core.refresh();
    return static_cast<HashIndex&>(core).table;
}

}  // namespace

IndexCore& make_hash_index(Storage& storage, Column& column, const KeyReader& reader) {
    return *storage.heap.make<HashIndex>(storage, column, reader);
}

Entity hash_find(IndexCore& core, std::uint64_t code) { return current_table(core).lowest(code); }

Entity hash_find(IndexCore& core, std::uint64_t code, KeyTest equals) {
    const CodeTable& table = current_table(core);
    const auto passes = [&](Slot slot) { return equals.call(equals.sought, *core.column, slot); };
    const Slot lowest = table.lowest_slot(code);
    if (lowest == none || passes(lowest)) return table.entity_at(lowest);
    Entity found;
    table.for_each(code, [&](Entity entity, Slot slot) {
        if ((!found || entity < found) && passes(slot)) found = entity;
    });
    return found;
}

void hash_list(IndexCore& core, std::uint64_t code, KeyTest equals, EntityList& out) {
    current_table(core).for_each(code, [&](Entity entity, Slot slot) {
        if (equals.call == nullptr || equals.call(equals.sought, *core.column, slot))
            out.push_back(entity);
    });
    std::sort(out.begin(), out.end());
}

}  // namespace weft::detail
