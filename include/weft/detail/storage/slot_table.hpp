#pragma once

// Decides where entities are born. Each set of data components is a group, and a group's members
// take the lowest free slot of its pages. Small groups share pages until they earn their own. The
// first page is always a shared one.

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
        local_data,  ///< As `data`, for local entities. It has pages of its own from the start.
        local_pool,  ///< As `pool`, for local entities.
        guests,      ///< Hosts the components that only local entities have as targets.
    };

    Group(Heap& heap, Kind group_kind) : open(heap), kind(group_kind), columns(heap), name(heap) {}

    [[nodiscard]] bool is_local() const { return kind >= Kind::local_data; }

    /// The pages with a free slot, lowest last. Has room for all of the group's pages.
    Vector<Page*> open;
    /// Whether new members go to pages of its own. Once set it stays.
    bool owns_pages = false;
    /// Whether one of its pages has changed, or left it, since compaction last looked.
    bool untidy = false;
    /// Whether an entity stays where it was spawned: in a pool, or under fixed placement.
    bool holds_newborns = false;
    Kind kind;
    std::uint32_t shared_members = 0;
    std::uint32_t page_count = 0;
    /// Where SlotTable lists it. It has no bearing on behaviour.
    std::uint32_t number = 0;
    /// A hash of the tags by which compaction last sorted it.
    std::uint64_t sorted_by = 0;
    /// Sorted by id.
    Vector<Column*> columns;
    Vector<char> name;
};

struct SlotTable : Pinned {
    explicit SlotTable(Storage& world);
    ~SlotTable();

    /// The group of these paged columns, which are sorted in place.
    Group& data_group(std::span<Column*> columns);
    /// The same, or null if it has not been made.
    [[nodiscard]] Group* find_data_group(std::span<Column*> columns) const;
    Group& pool(std::string_view name);
    /// Makes a group that no search finds.
    Group& add_group(Group::Kind kind, std::span<Column*> columns, std::string_view name);
    [[nodiscard]] Group& shared() const { return *groups[0]; }
    [[nodiscard]] Group& components() const { return *groups[1]; }
    [[nodiscard]] Group& transit() const { return *groups[2]; }
    /// The group of entities without data.
    [[nodiscard]] Group& bare() const { return *groups[3]; }

    /// How many members earn a group pages of its own. Dearer once many groups have them, as each
    /// then costs a page of every one of its components.
    [[nodiscard]] std::uint32_t threshold() const { return owning_groups < 32 ? 16 : 256; }
    /// Whether `count` more members would earn a small group pages. None does while they fit in the
    /// first page.
    [[nodiscard]] bool earns_pages(const Group& group, std::size_t count) const {
        return count > first_page_slots - pages[0]->count &&
               (count >= threshold() || group.shared_members + count >= threshold());
    }
    /// Gives the group pages of its own if `count` more members would earn it them.
    void expect(Group& group, std::size_t count) {
        if (!group.owns_pages && earns_pages(group, count)) grant_pages(group);
    }
    void grant_pages(Group& group) noexcept;
    /// Call when Group::owns_pages has changed for any group.
    void forget_guesses() noexcept;
    /// Stands for a group until the next forget_guesses(). Never 0 or 1.
    [[nodiscard]] WEFT_INLINE std::uint64_t place_in(const Group& group) const {
        return guess_version + group.number;
    }

    /// The page for the group's next member, or null if finding one takes more than a look.
    [[nodiscard]] WEFT_INLINE Page* ready_page(Group& group) const {
        if (WEFT_UNLIKELY(!group.owns_pages) && earns_pages(group, 1)) return nullptr;
        Group& host = group.owns_pages ? group : shared();
        return host.open.empty() ? nullptr : host.open.back();
    }
    /// The offset of the lowest free slot, in a page that has one.
    WEFT_INLINE static std::uint32_t lowest_free(Page& page) {
        // A page that fills in order needs no search, and the stores that follow wait on fewer
        // loads.
        const std::uint32_t count = page.count;
        if (page.first_open == count / 64 && page.taken[count / 64] == bit_of(count) - 1)
            return count;
        WEFT_ROLLED
        while (page.taken[page.first_open] == all_bits) ++page.first_open;
        return page.first_open * 64 + lowest_bit(~page.taken[page.first_open]);
    }
    /// Takes `count` free slots of word `w`, given as `bits`, in the ready page.
    WEFT_INLINE void occupy(Page& page, Group& group, std::uint32_t w, Word bits,
                            std::uint32_t count) noexcept {
        occupy_own(page, *page.group, w, bits, count);
        if (WEFT_UNLIKELY(page.group != &group)) join_shared(page, group, w, bits);
    }
    /// The same, where the page is known to be the group's.
    WEFT_INLINE void occupy_own(Page& page, Group& group, std::uint32_t w, Word bits,
                                std::uint32_t count) noexcept {
        page.taken[w] |= bits;
        touch(page);
        page.count += count;
        if (WEFT_UNLIKELY(page.count == page.capacity)) group.open.pop_back();
    }
    /// Takes a slot for a member of the group.
    WEFT_INLINE Slot take(Group& group) {
        Page* page = ready_page(group);
        if (WEFT_UNLIKELY(page == nullptr)) page = &make_ready(group);
        const std::uint32_t offset = lowest_free(*page);
        occupy(*page, group, offset / 64, bit_of(offset), 1);
        return page->number * page_slots + offset;
    }
    /// Frees `count` slots of word `w`, given as `bits`. They must hold nothing.
    WEFT_INLINE void vacate(Page& page, std::uint32_t w, Word bits, std::uint32_t count) noexcept {
        page.taken[w] &= ~bits;
        touch(page);
        if (w < page.first_open) page.first_open = w;
        const std::uint32_t before = page.count;
        page.count = before - count;
        if (WEFT_UNLIKELY(before == page_slots || before == count || page.members != nullptr)) {
            after_vacating(page, w, bits, before);
        }
    }
    WEFT_INLINE void vacate(Slot slot) noexcept {
        vacate(*pages[page_of(slot)], offset_of(slot) / 64, bit_of(slot), 1);
    }
    /// Makes a slot of a shared page count toward another group.
    void relabel(Page& page, std::uint32_t offset, Group& group) noexcept;
    /// Adds a free page after the last.
    void add_page(bool local = false);
    /// Whether only local pages lie between two others.
    [[nodiscard]] WEFT_PURE bool are_neighbours(std::uint32_t first, std::uint32_t second) const;
    /// Gives back the free pages after the last one in use.
    void drop_last_pages() noexcept;
    /// Gives a group the lowest free page, which must come before the others that it has open. The
    /// caller takes a slot in it.
    Page& open_page(Group& host);

    /// Records a change to a page's slots, for snapshots and for compaction.
    WEFT_INLINE void touch(Page& page) noexcept {
        page.stamp = stamp;
        mark_untidy(page);
    }
    WEFT_INLINE void mark_untidy(Page& page) noexcept {
        if (WEFT_LIKELY(!page.tidy)) return;
        page.tidy = false;
        set_bit(untidy_pages.data(), page.number);
        if (page.group != nullptr) page.group->untidy = true;
    }

    /// Having more free pages at the end changes no behaviour.
    Vector<Page*> pages;
    /// The pages without a group, other than local ones, lowest last. Has room for all pages.
    Vector<Page*> free_pages;
    /// A bit for each page that is not Page::tidy.
    Vector<Word> untidy_pages;
    /// The pages that every SlotSet has room for.
    std::size_t covered_pages = 1;
    /// Never shrinks.
    Vector<Group*> groups;
    HashMap groups_by_hash;
    /// The data groups that have earned pages.
    std::uint32_t owning_groups = 0;
    /// Its upper half counts the calls of forget_guesses().
    std::uint64_t guess_version = std::uint64_t{1} << 32U;
    /// Where an empty spawn goes; null until worked out.
    Group* empty_spawn_group = nullptr;
    /// What changes are stamped with. A history ring advances it.
    std::uint64_t stamp = 1;

private:
    Vector<Page*>& free_list(bool local);
    void release() noexcept;
    Page& make_ready(Group& group);
    static void join_shared(Page& page, Group& group, std::uint32_t w, Word bits) noexcept;
    void after_vacating(Page& page, std::uint32_t w, Word bits, std::uint32_t before) noexcept;

    Storage& storage_;
};

}  // namespace weft::detail
