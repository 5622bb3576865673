#pragma once

// Decides where entities are born. Each set of data components is a group, and a group's members
// take the lowest free slot of its pages. Small groups share pages until they earn their own.

#include <span>
#include <string_view>

#include <weft/detail/base/hash_map.hpp>
#include <weft/detail/storage/page.hpp>

namespace weft::detail {

struct Storage;

struct Group : Pinned {
    enum class Kind : std::uint8_t {
        data,        ///< Keyed by `columns`.
        pool,        ///< Keyed by `name`.
        shared,      ///< Hosts the small groups.
        components,  ///< Hosts the entities that stand for components.
        transit,     ///< Lends compaction a slot to swap through.
    };
    Group(Heap& heap, Kind group_kind) : open(heap), kind(group_kind), columns(heap), name(heap) {}

    /// The pages with a free slot, lowest last. Has room for all of the group's pages.
    Vector<Page*> open;
    /// Whether new members go to pages of its own. Once set it stays.
    bool owns_pages = false;
    Kind kind;
    std::uint32_t shared_members = 0;
    std::uint32_t page_count = 0;
    /// Where SlotTable lists it. It has no bearing on behaviour.
    std::uint32_t number = 0;
    /// Sorted by id.
    Vector<Column*> columns;
    Vector<char> name;
};

struct SlotTable : Pinned {
    explicit SlotTable(Storage& world);
    ~SlotTable();

    /// The group of these paged columns, which are sorted in place.
    Group& data_group(std::span<Column*> columns);
    Group& pool(std::string_view name);
    [[nodiscard]] Group& shared() const { return *groups[0]; }
    [[nodiscard]] Group& components() const { return *groups[1]; }
    [[nodiscard]] Group& transit() const { return *groups[2]; }
    /// The group of entities spawned without data.
    [[nodiscard]] Group& bare() const { return *bare_; }

    /// How many members earn a group pages of its own. Dearer once many groups have them, as each
    /// then costs a page of every one of its components.
    [[nodiscard]] std::uint32_t threshold() const { return owning_groups < 32 ? 16 : 256; }
    /// Gives the group pages of its own if `count` more members would earn it them.
    void expect(Group& group, std::size_t count);
    /// The page for the group's next member, or null if finding one takes more than a look.
    [[nodiscard]] Page* ready_page(Group& group) const {
        if (!group.owns_pages && group.shared_members + 1 >= threshold()) return nullptr;
        Group& host = group.owns_pages ? group : shared();
        return host.open.empty() ? nullptr : host.open.back();
    }
    /// The offset of the lowest free slot, in a page that has one.
    static std::uint32_t lowest_free(Page& page) {
        // A page that fills in order needs no search, and the stores that follow wait on fewer
        // loads.
        const std::uint32_t count = page.count;
        if (page.first_open == count / 64 && page.taken[count / 64] == bit_of(count) - 1)
            return count;
        while (page.taken[page.first_open] == all_bits) ++page.first_open;
        return page.first_open * 64 + lowest_bit(~page.taken[page.first_open]);
    }
    /// Takes `count` free slots of word `w`, given as `bits`, in the ready page.
    void occupy(Page& page, Group& group, std::uint32_t w, Word bits,
                std::uint32_t count) noexcept {
        occupy_own(page, w, bits, count);
        if (WEFT_UNLIKELY(page.group != &group)) join_shared(page, group, w, bits);
    }
    /// The same, in a page that the group owns.
    void occupy_own(Page& page, std::uint32_t w, Word bits, std::uint32_t count) const noexcept {
        page.taken[w] |= bits;
        page.stamp = stamp;
        page.count += count;
        if (WEFT_UNLIKELY(page.count == page_slots)) page.group->open.pop_back();
    }
    /// Takes a slot for a member of the group.
    Slot take(Group& group);
    /// Frees `count` slots of word `w`, given as `bits`. They must hold nothing.
    void vacate(Page& page, std::uint32_t w, Word bits, std::uint32_t count) noexcept {
        page.taken[w] &= ~bits;
        page.stamp = stamp;
        if (w < page.first_open) page.first_open = w;
        const std::uint32_t before = page.count;
        page.count = before - count;
        if (WEFT_UNLIKELY(before == page_slots || before == count || page.members != nullptr)) {
            after_vacating(page, w, bits, before);
        }
    }
    void vacate(Slot slot) noexcept {
        vacate(*pages[page_of(slot)], offset_of(slot) / 64, bit_of(slot), 1);
    }
    /// Adds a free page after the last.
    void add_page();

    /// Never shrinks. Having more free pages at the end changes no behaviour.
    Vector<Page*> pages;
    /// The pages without a group, lowest last. Has room for all pages.
    Vector<Page*> free_pages;
    /// Never shrinks.
    Vector<Group*> groups;
    HashMap groups_by_hash;
    /// The data groups that have earned pages.
    std::uint32_t owning_groups = 0;
    /// A guess at where the next entity without data is born. It has no bearing on behaviour.
    Page* last_bare_page = nullptr;
    /// What changes are stamped with. A history ring advances it.
    std::uint64_t stamp = 1;

private:
    Group& add_group(Group::Kind kind, std::span<Column*> columns, std::string_view name);
    void release() noexcept;
    static void join_shared(Page& page, Group& group, std::uint32_t w, Word bits) noexcept;
    void after_vacating(Page& page, std::uint32_t w, Word bits, std::uint32_t before) noexcept;

    Storage& storage_;
    Group* bare_ = nullptr;
};

}  // namespace weft::detail
