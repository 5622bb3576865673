#include "index/order_index.hpp"

#include <algorithm>

namespace weft::detail {

void OrderIndex::Leaf::insert(std::size_t at, const Entry& entry) {
    const auto put = [&](auto* array, auto value) {
        std::copy_backward(array + at, array + size, array + size + 1);
        array[at] = value;
    };
    put(slots, entry.slot);
    put(groups, entry.group);
    put(codes, entry.code);
    put(entities, entry.entity);
    ++size;
}

void OrderIndex::Leaf::erase(std::size_t at) {
    [&](auto*... arrays) { (std::copy(arrays + at + 1, arrays + size, arrays + at), ...); }(
        slots, groups, codes, entities);
    --size;
}

OrderIndex::OrderIndex(Storage& world, Column* of, const KeyReader& key_reader)
    : IndexCore(world, of, key_reader),
      leaves_(world.heap),
      spare_(world.heap),
      homes_(world.heap),
      arriving_(world.heap),
      staying_(world.heap) {}

OrderIndex::~OrderIndex() { release(); }

void OrderIndex::release() noexcept {
    for (Vector<Leaf*>* list : {&leaves_, &spare_}) {
        for (Leaf* leaf : *list) storage.heap.destroy(leaf);
        list->release();
    }
    homes_.release();
    arriving_.release();
    staying_.release();
    size_ = 0;
}

OrderIndex::Entry OrderIndex::read(Slot slot) const {
    const Outgoing* pair = relation != nullptr ? outgoing_of(*relation, slot) : nullptr;
    return {pair != nullptr ? storage.handle(pair->target) : Entity{},
            column != nullptr ? reader.code(reader, *column, slot) : 0, storage.handle(slot), slot};
}

WEFT_INLINE bool OrderIndex::precedes(const Entry& a, const Entry& b) const {
    if (a.group != b.group) return a.group < b.group;
    if (a.code != b.code) return a.code < b.code;
    if (reader.less == nullptr) return a.entity < b.entity;
    return a.entity < b.entity ? !reader.less(reader, *column, b.slot, a.slot)
                               : reader.less(reader, *column, a.slot, b.slot);
}

// The place of the first entry that is not before something.
template <class IsBefore> OrderIndex::Place OrderIndex::partition(IsBefore is_before) const {
    Leaf* const* found =
        std::partition_point(leaves_.begin(), leaves_.end(),
                             [&](const Leaf* leaf) { return is_before((*leaf)[leaf->size - 1]); });
    if (found == leaves_.end()) return {leaves_.size(), 0};
    const Leaf& leaf = **found;
    const Slot* slot =
        std::partition_point(leaf.slots, leaf.slots + leaf.size, [&](const Slot& at) {
            return is_before(leaf[static_cast<std::size_t>(&at - leaf.slots)]);
        });
    return {static_cast<std::size_t>(found - leaves_.begin()),
            static_cast<std::size_t>(slot - leaf.slots)};
}

OrderIndex::Place OrderIndex::find(const OrderBound& bound) const {
    const KeyTest& test = bound.is_below;
    return partition([&](const Entry& entry) {
        if (entry.code != bound.code) return entry.code < bound.code;
        return test.call != nullptr && test.call(test.sought, *column, entry.slot);
    });
}

void OrderIndex::update(bool afresh) {
    if (afresh) release();
    arriving_.clear();
    bool emptied = false;
    tracker.for_each_marked([&](std::uint32_t page, std::uint32_t w, Word bits) {
        const Word present = members(page, w);
        if ((bits & present) != 0) homes_.open(page);
        for (const std::uint32_t bit : SetBits{bits})
            emptied |= take_out(page * page_slots + w * 64 + bit, (present >> bit & 1U) != 0);
    });
    if (emptied) {
        std::size_t kept = 0;
        for (Leaf* leaf : leaves_) {
            if (leaf->size != 0) leaves_[kept++] = leaf;
            if (leaf->size == 0) spare_.push_reserved(leaf);
        }
        leaves_.resize(kept);
    }
    std::sort(arriving_.begin(), arriving_.end(),
              [this](const Entry& a, const Entry& b) { return precedes(a, b); });
    // Leaves that have thinned out are merged too, and the erasures have paid for it.
    if (arriving_.size() > size_ / 4 || leaves_.size() > size_ / (Leaf::capacity / 4) + 4)
        return merge_all();
    for (const Entry& entry : arriving_) insert(entry);
}

bool OrderIndex::take_out(Slot slot, bool is_member) {
    Leaf* leaf = homes_.get(slot);
    const Entry now = is_member ? read(slot) : Entry{};
    if (leaf != nullptr) {
        const auto at = static_cast<std::size_t>(
            std::find(leaf->slots, leaf->slots + leaf->size, slot) - leaf->slots);
        if (reader.less == nullptr && leaf->entities[at] == now.entity &&
            leaf->codes[at] == now.code && leaf->groups[at] == now.group)
            return false;
        leaf->erase(at);
        homes_[slot] = nullptr;
        --size_;
    }
    if (is_member) arriving_.push_back(now);
    return leaf != nullptr && leaf->size == 0;
}

OrderIndex::Leaf& OrderIndex::add_leaf(std::size_t position) {
    leaves_.reserve(leaves_.size() + 1);
    if (spare_.empty()) {
        spare_.reserve(leaves_.size() + 1);
        spare_.push_reserved(storage.heap.make<Leaf>());
    }
    leaves_.insert(position, spare_.pop_back());
    leaves_[position]->size = 0;
    return *leaves_[position];
}

void OrderIndex::insert(const Entry& entry) {
    Place place = partition([&](const Entry& other) { return precedes(other, entry); });
    if (place.leaf == leaves_.size()) place = {place.leaf - 1, leaves_.back()->size};
    Leaf* leaf = leaves_[place.leaf];
    if (leaf->size == Leaf::capacity) {
        constexpr std::uint32_t half = Leaf::capacity / 2;
        Leaf& upper = add_leaf(place.leaf + 1);
        for (std::size_t i = half; i < Leaf::capacity; ++i) {
            upper.insert(upper.size, (*leaf)[i]);
            homes_[leaf->slots[i]] = &upper;
        }
        leaf->size = half;
        if (place.at > half) {
            leaf = &upper;
            place.at -= half;
        }
    }
    leaf->insert(place.at, entry);
    homes_[entry.slot] = leaf;
    ++size_;
}

void OrderIndex::merge_all() {
    staying_.clear();
    staying_.reserve(size_);
    for (Leaf* leaf : leaves_) {
        for (std::size_t i = 0; i < leaf->size; ++i) staying_.push_reserved((*leaf)[i]);
    }
    while (!leaves_.empty()) spare_.push_reserved(leaves_.pop_back());
    size_ += arriving_.size();
    const Entry* old = staying_.begin();
    const Entry* fresh = arriving_.begin();
    Leaf* leaf = nullptr;
    for (std::size_t i = 0; i < size_; ++i) {
        const bool takes_old =
            fresh == arriving_.end() || (old != staying_.end() && precedes(*old, *fresh));
        const Entry& entry = takes_old ? *old++ : *fresh++;
        // With room to spare, so that the next insertions split nothing.
        if (leaf == nullptr || leaf->size == Leaf::capacity / 4 * 3)
            leaf = &add_leaf(leaves_.size());
        leaf->insert(leaf->size, entry);
        homes_[entry.slot] = leaf;
    }
}

IndexCore& make_order_index(Storage& storage, Column& column, const KeyReader& reader) {
    return *storage.heap.make<OrderIndex>(storage, &column, reader);
}

void order_list(IndexCore& core, const OrderBound* from, const OrderBound* to, EntityList& out) {
    core.refresh();
    using Place = OrderIndex::Place;
    const auto& index = static_cast<OrderIndex&>(core);
    const Place first = from != nullptr ? index.find(*from) : Place{};
    const Place last = to != nullptr ? index.find(*to) : Place{index.leaves().size(), 0};
    for (std::size_t i = first.leaf; i <= last.leaf && i < index.leaves().size(); ++i) {
        const OrderIndex::Leaf& leaf = *index.leaves()[i];
        const std::size_t begin = i == first.leaf ? first.at : 0;
        const std::size_t end = i == last.leaf ? last.at : leaf.size;
        if (begin < end)
            out.end_at(
                std::copy(leaf.entities + begin, leaf.entities + end, out.extend(end - begin)));
    }
}

Entity order_end(IndexCore& core, bool last) {
    core.refresh();
    const Vector<OrderIndex::Leaf*>& leaves = static_cast<OrderIndex&>(core).leaves();
    if (leaves.empty()) return {};
    const OrderIndex::Leaf& leaf = *leaves[last ? leaves.size() - 1 : 0];
    return leaf.entities[last ? leaf.size - 1 : 0];
}

}  // namespace weft::detail
