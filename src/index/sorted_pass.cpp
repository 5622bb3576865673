// A sorted query is an OrderIndex whose members are the query's matches. Each pass finds those a
// word at a time and compares them with the last pass's, so any term works, and only keys and
// groups need a tracker.

#include <weft/detail/index/sorted_pass.hpp>

#include <mutex>

#include "index/order_index.hpp"
#include "query/catch_up.hpp"

namespace weft::detail {

class SortedCore final : public OrderIndex {
public:
    SortedCore(Storage& world, const Key* keyed_by, const KeyReader& key_reader,
               const Key* grouped_by)
        : OrderIndex(world, nullptr, key_reader),
          component(keyed_by),
          grouping(grouped_by),
          matches_(world.heap) {}
    void destroy() noexcept override { storage.heap.destroy(this); }

    /// Starts to hear of keys and groups. Without that, every pass sorts afresh.
    void follow() {
        if (component != nullptr) tracker.follow(*declare(storage, *component).column);
        if (grouping != nullptr) {
            Column& pairs = *declare(storage, *grouping).column;
            storage.registry.open_pairs(pairs);
            tracker.follow(*pairs.outgoing);
        }
        // Without keys, nothing says that a slot has another entity.
        compares_handles_ = component == nullptr;
        follows_ = true;
    }

    /// Brings the order up to date and counts a pass in it. False if that would disturb another.
    bool begin_pass(const QuerySpec& spec) {
        const std::lock_guard guard{lock};
        if (!follows_) tracker.lose_track();
        if (passes_ != 0 && atomic_read(tracker.stale) != 0) return false;
        find_matches(spec);
        if (atomic_read(tracker.stale) != 0) {
            if (passes_ != 0) return false;
            column = component != nullptr ? resolve(storage, *component).column : nullptr;
            relation = grouping != nullptr ? resolve(storage, *grouping).column : nullptr;
            catch_up(tracker, nullptr, [&](bool afresh) { update(afresh); });
        }
        ++passes_;
        return true;
    }
    void end_pass() noexcept {
        const std::lock_guard guard{lock};
        --passes_;
    }

    const Key* component;
    const Key* grouping;

private:
    [[nodiscard]] Word members(std::uint32_t page, std::uint32_t w) const override {
        return matches_[std::size_t{page} * page_words + w];
    }

    // Marks each slot that has begun or ceased to match.
    void find_matches(const QuerySpec& spec) {
        const auto pages = static_cast<std::uint32_t>(storage.slot_table.pages.size());
        if (tracker.lost) matches_.clear();
        matches_.resize(std::size_t{pages} * page_words);
        Pass pass{spec, Purpose::inspect};
        std::size_t done = 0;
        const auto settle = [&](std::size_t word, Word bits) {
            if (const Word differing = std::exchange(matches_[word], bits) ^ bits; differing != 0) {
                tracker.mark(static_cast<std::uint32_t>(word / page_words),
                             static_cast<std::uint32_t>(word % page_words), differing);
            }
        };
        for (Cursor cursor{pass}; cursor.next();) {
            for (const std::uint32_t w : SetBits{cursor.words}) {
                const std::size_t word = std::size_t{cursor.page_number} * page_words + w;
                while (done < word) settle(done++, 0);
                settle(done++, cursor.mask[w]);
            }
        }
        while (done < matches_.size()) settle(done++, 0);
        if (compares_handles_ && !tracker.lost) mark_strangers();
    }

    void mark_strangers() {
        for (const Leaf* leaf : leaves()) {
            for (std::size_t i = 0; i < leaf->size; ++i) {
                const Slot slot = leaf->slots[i];
                if (storage.handle(slot) != leaf->entities[i])
                    tracker.mark(page_of(slot), offset_of(slot) / 64, bit_of(slot));
            }
        }
    }

    /// A bit for each slot of the world.
    Vector<Word> matches_;
    std::uint32_t passes_ = 0;
    bool follows_ = false;
    bool compares_handles_ = false;
};

namespace {

SortedCore& sorted_core(IndexCore& core) { return static_cast<SortedCore&>(core); }

IndexHandle order_for_pass(const QuerySpec& spec, SortedCore& own) {
    if (own.begin_pass(spec)) {
        atomic_add(own.shares, 1U);
        return IndexHandle{own};
    }
    IndexHandle made{
        *own.storage.heap.make<SortedCore>(own.storage, own.component, own.reader, own.grouping)};
    sorted_core(made.core()).begin_pass(spec);
    return made;
}

}  // namespace

IndexCore& make_sorted(const QuerySpec& spec, const Key* component, const KeyReader& reader,
                       const Key* relation) {
    Storage& storage = spec.storage();
    storage.require_contents();
    auto& core = *storage.heap.make<SortedCore>(storage, component, reader, relation);
    Finally undo{[&] { core.destroy(); }};
    // Otherwise other threads may be reading the hooks, or a loop has read them already.
    if (!spec.flags.read_only && atomic_read(storage.busy) == 0 && atomic_read(storage.loops) == 0)
        core.follow();
    undo.dismiss();
    return core;
}

IndexCore& make_grouped(const QuerySpec& spec, IndexCore& sorted, const Key& relation) {
    return make_sorted(spec, sorted_core(sorted).component, sorted.reader, &relation);
}

void invalidate_sorted(IndexCore& sorted) { sorted.tracker.lose_track(); }

SortedPass::SortedPass(const QuerySpec& spec, IndexCore& core, std::uint32_t purpose)
    : pass(spec, purpose | Purpose::own_order),
      order_(order_for_pass(spec, sorted_core(core))),
      seen_(pass.storage.version) {}

SortedPass::~SortedPass() { sorted_core(order_.core()).end_pass(); }

bool SortedPass::next_carefully() {
    const bool records = pass.records_writes_ || pass.consumes_;
    if (records && cursor.page != nullptr) cursor.finish_batch();
    cursor.page = nullptr;
    const Vector<OrderIndex::Leaf*>& leaves = sorted_core(order_.core()).leaves();
    do {
        if (at_ == end_) {
            if (leaf_ == leaves.size()) {
                pass.complete();
                return false;
            }
            const OrderIndex::Leaf& leaf = *leaves[leaf_++];
            slots_ = leaf.slots;
            entities_ = leaf.entities;
            groups_ = leaf.groups;
            at_ = 0;
            end_ = leaf.size;
            quick_end_ = records ? 0 : end_;
        }
        ++at_;
    } while (!enter_carefully());
    return true;
}

// The match is a batch of its own, so that the cursor records it as it would any other.
bool SortedPass::enter_carefully() {
    Slot slot = slots_[at_ - 1];
    if (pass.storage.version != seen_) {
        slot = pass.storage.entities.find(entity());
        if (slot == none || !matches(pass.spec, slot, pass.chains())) return false;
    }
    enter(slot);
    cursor.words = 1U << offset / 64;
    cursor.mask[offset / 64] = bit_of(offset);
    if (pass.lists_batches_) cursor.open_batch();
    return true;
}

bool SortedPass::confirm() {
    if (pass.storage.version == seen_) return true;
    if (pass.lists_batches_) cursor.close_batch();
    cursor.page = nullptr;
    return enter_carefully();
}

}  // namespace weft::detail
