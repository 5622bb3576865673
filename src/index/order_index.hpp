#pragma once

// Entities in order of group, key and handle, in a list of short sorted leaves.
//
// The key of a marked slot can no longer be trusted, so each slot knows its leaf. An update takes
// all the marked ones out before it compares any.

#include "index/core.hpp"
#include "storage/slot_array.hpp"

namespace weft::detail {

class OrderIndex : public IndexCore {
public:
    struct Entry {
        Entity group;
        std::uint64_t code;
        Entity entity;
        Slot slot;
    };
    /// An array for each field of Entry, since a pass reads only the slots. Never empty.
    struct Leaf {
        static constexpr std::uint32_t capacity = 64;

        Entry operator[](std::size_t i) const {
            return {groups[i], codes[i], entities[i], slots[i]};
        }
        void insert(std::size_t at, const Entry& entry);
        void erase(std::size_t at);

        std::uint32_t size = 0;
        Slot slots[capacity]{};
        Entity groups[capacity];
        std::uint64_t codes[capacity]{};
        Entity entities[capacity];
    };
    /// An entry's place; past the end, the number of leaves and 0.
    struct Place {
        std::size_t leaf;
        std::size_t at;
    };

    OrderIndex(Storage& world, Column* of, const KeyReader& key_reader);
    ~OrderIndex() override;
    void destroy() noexcept override { storage.heap.destroy(this); }
    [[nodiscard]] std::size_t size() const override { return size_; }

    [[nodiscard]] const Vector<Leaf*>& leaves() const { return leaves_; }
    [[nodiscard]] Place find(const OrderBound& bound) const;

protected:
    void update(bool afresh) override;

    /// The relation whose first targets are the groups, or null.
    const Column* relation = nullptr;

private:
    [[nodiscard]] Entry read(Slot slot) const;
    [[nodiscard]] bool precedes(const Entry& a, const Entry& b) const;
    template <class IsBefore> [[nodiscard]] Place partition(IsBefore is_before) const;
    /// Returns whether it left a leaf empty.
    bool take_out(Slot slot, bool is_member);
    void insert(const Entry& entry);
    void merge_all();
    Leaf& add_leaf(std::size_t position);
    void release() noexcept;

    Vector<Leaf*> leaves_;
    /// It has room for every leaf.
    Vector<Leaf*> spare_;
    SlotArray<Leaf*> homes_;
    /// During an update: what is to go in; and what stays, if all is merged.
    Vector<Entry> arriving_;
    Vector<Entry> staying_;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
