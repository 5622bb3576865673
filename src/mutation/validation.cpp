// Checks each index against the others.

#include <algorithm>

#include "base/atomic.hpp"
#include "mutation/watch_state.hpp"
#include "relations/tree.hpp"
#include "storage/locals.hpp"

namespace weft::detail {
namespace {

class Validator {
public:
    explicit Validator(const State& state)
        : state_(state), idle_(atomic_read(state.busy) % Storage::lock_unit == 0) {}

    void run() {
        check_pages();
        check_records();
        check_column(*state_.registry.marker);
        for (const Column* column : state_.registry.columns) check_id(*column);
        require(edges_ == state_.edges.count, "an edge belongs to no source");
        require(blocks_ == 0, "a page lists a block that no column has");
        if (!idle_) return;
        check_tree();
        for (const WatchState* watch : state_.watches) check_watch(*watch);
    }

private:
    void require(bool condition, const char* problem, Slot slot = none) const {
        if (condition) return;
        std::string text = std::string{"validate() found that "} + problem;
        if (slot != none) text += ", at slot " + std::to_string(slot);
        state_.fail(ErrorCode::corrupt, text +
                                            ". Look for a write through a stale reference or a "
                                            "data race; if there is none, this is a bug in Weft.");
    }

    void check_slot(const Page& page, std::uint32_t offset) {
        const Slot slot = page.number * page_slots + offset;
        const Entity entity = page.handles[offset];
        const bool dying = test_bit(page.dying, offset);
        if (entity) {
            require(state_.entities.find(entity) == slot, "a handle does not lead to its slot",
                    slot);
            require(test_bit(page.taken, offset), "an entity lives in a free slot", slot);
            require(dying || test_bit(page.live, offset) != is_component_id(entity),
                    "an entity has the wrong visibility", slot);
            living_ += is_component_id(entity) ? 0U : 1U;
            placed_ += page.local ? 0U : 1U;
            const Column* tag = state_.registry.find(local_tag);
            require(is_component_id(entity) ||
                        (entity.is_local() == page.local &&
                         (dying || page.local == (tag != nullptr && tag->has(slot)))),
                    "a local entity is marked wrongly", slot);
        } else {
            require(!test_bit(page.live, offset), "an empty slot is visible", slot);
            require(!idle_ || !test_bit(page.taken, offset), "an empty slot is not free", slot);
        }
        require(!idle_ || !dying, "an entity was left half destroyed", slot);
        require(!idle_ || test_bit(page.in_prefab, offset) == belongs_in_prefab(state_, slot),
                "a prefab's descendants are marked wrongly", slot);
        if (page.group == &state_.slot_table.shared() && test_bit(page.taken, offset)) ++shared_;
    }

    void check_pages() {
        std::size_t owned = 0;
        std::size_t open = 0;
        for (const Page* page : state_.slot_table.pages) {
            std::uint32_t count = 0;
            for (std::uint32_t w = 0; w < page_words; ++w) {
                count += count_bits(page->taken[w]);
                require(w >= page->first_open || page->taken[w] == all_bits,
                        "a page hides a free slot");
            }
            require(count == page->count &&
                        (count == 0 && page->number != 0) == (page->group == nullptr),
                    "a page's count is wrong");
            for (std::uint32_t offset = 0; offset < page->capacity; ++offset) {
                if (page->handles[offset] || test_bit(page->taken, offset) ||
                    test_bit(page->live, offset))
                    check_slot(*page, offset);
            }
            require(page->group == nullptr || page->group->is_local() == page->local,
                    "a page is of the wrong kind for its group");
            owned += page->group != nullptr ? 1 : 0;
            open += page->group != nullptr && count != page->capacity ? 1 : 0;
            require(page->tidy != test_bit(state_.slot_table.untidy_pages.data(), page->number),
                    "the list of untidy pages is wrong");
            blocks_ += page->blocks.size();
        }
        const auto descends = [](const Vector<Page*>& list) {
            return std::adjacent_find(list.begin(), list.end(), [](auto* a, auto* b) {
                       return a->number <= b->number;
                   }) == list.end();
        };
        std::size_t idle = 0;
        const auto check_free = [&](const Vector<Page*>& list, bool local) {
            idle += list.size();
            require(descends(list) &&
                        std::ranges::all_of(list, [&](auto* page) { return page->local == local; }),
                    "a list of free pages is wrong");
        };
        check_free(state_.slot_table.free_pages, false);
        if (state_.entities.locals != nullptr) check_free(state_.entities.locals->free_pages, true);
        require(owned + idle == state_.slot_table.pages.size(), "a free page is not listed");
        for (const Group* group : state_.slot_table.groups) {
            require(descends(group->open), "a group's pages are out of order");
            for (const Page* page : group->open)
                require(page->group == group && page->count < page->capacity,
                        "a group lists a page that has no room for it");
            owned -= group->page_count;
            open -= group->open.size();
            shared_ -= group->shared_members;
        }
        require(owned == 0 && open == 0 && shared_ == 0, "the groups' counts are wrong");
    }

    void check_records() const {
        const EntityTable& table = state_.entities;
        std::size_t alive = 0;
        std::size_t listed = 0;
        const auto check = [&](std::uint64_t key) {
            const auto index = static_cast<std::uint32_t>(key);
            const Record record = table.record(index);
            const bool reusable = index >= table.range_first && index < table.range_end &&
                                  record.generation != 0 &&
                                  record.generation < table.max_generation;
            if (record.slot < slot_limit) {
                ++alive;
            } else if (record.slot == none) {
                require(!reusable, "an index is neither alive, free nor retired");
            } else {
                const std::uint32_t position = record.slot - slot_limit;
                require(reusable && position < table.free_count && table.spare[position] == index,
                        "the list of free indexes is wrong");
                ++listed;
            }
        };
        for (std::size_t index = 0; index < table.dense.size(); ++index) check(index);
        for (const HashMap::Entry& entry : table.far_records.entries()) {
            if (entry.key != HashMap::vacant) check(entry.key);
        }
        for (PackedHandles::Position left = table.packed.left; left.count != 0;) {
            const Entity last = table.packed.pop(left);
            require(table.record(last.index()).generation == 0 && last.generation() != 0 &&
                        last.index() < table.packing.end && table.next == none,
                    "the packed list of free indexes is wrong");
        }
        require(alive == placed_ && listed == table.free_count && living_ == table.size(),
                "the entity table's counts are wrong");
    }

    void check_column(const Column& column) {
        std::size_t blocks = 0;
        for (std::size_t i = 0; i < column.directory.size(); ++i) {
            const Block* block = column.directory[i];
            if (block == nullptr) continue;
            ++blocks;
            require(block->page == column.first_page + i && block->column == &column &&
                        test_bit(column.pages.data(), block->page),
                    "a block is filed wrongly");
            const Page& page = *state_.slot_table.pages[block->page];
            require(block->position < page.blocks.size() && page.blocks[block->position] == block,
                    "a page does not list one of its blocks");
            require((block->position >= page.main_blocks) == ((block->flags & Block::minor) != 0),
                    "a block is flagged wrongly");
            require(idle_ ? block->occupied != 0 && block->pins == 0
                          : block->occupied != 0 || block->pins != 0,
                    "a block was not recycled");
            for (std::uint32_t w = 0; w < page_words; ++w) {
                require((block->words[w] != 0) == ((block->occupied >> w & 1U) != 0),
                        "a block's summary is wrong");
                require(block->position < page.main_blocks ||
                            (block->words[w] & ~page.in_minor[w]) == 0,
                        "a page misses a holder of a minor block");
                require((block->words[w] & ~page.taken[w]) == 0, "a free slot holds an id",
                        block->page * page_slots + w * 64);
            }
        }
        blocks_ -= blocks;
        std::size_t marked = 0;
        for (const Word bits : column.pages) marked += count_bits(bits);
        require(blocks == column.block_count && marked == blocks &&
                    (column.rare ? blocks == 0 : column.few.empty()),
                "a column's summary is wrong");
        for (std::size_t i = 0; i < column.few.size(); ++i) {
            const Slot slot = column.few[i].slot;
            require(i == 0 || column.few[i - 1].slot < slot, "a rare column is out of order", slot);
            require(test_bit(state_.page(slot).taken, offset_of(slot)) &&
                        state_.rare_ids[column.few[i].holding].column == &column,
                    "a rare holding is wrong", slot);
        }
        require(!column.is_sparse() || column.cells.size() == column.count(),
                "a sparse column's values do not match its holders");
    }

    // Returns the length of the slot's list.
    std::size_t check_list(const Column& relation, Side::Value side, Slot slot) const {
        std::size_t length = 0;
        std::uint64_t serial = 0;
        for_each_edge(state_, relation, side, slot, [&](EdgeId id) {
            const Edge& edge = state_.edges[id];
            require(edge.ends[side] == slot && std::exchange(serial, edge.serial) < edge.serial &&
                        state_.edges[edge.next[side]].previous[side] == id,
                    "a list of pairs is broken", slot);
            require(find_edge(relation, edge.source(), edge.target()) == id,
                    "a pair cannot be found", slot);
            ++length;
        });
        return length;
    }

    void check_id(const Column& column) {
        check_column(column);
        require(state_.registry.find(column.id) == &column, "an id does not lead to its column");
        const bool unused =
            column.empty() && (column.outgoing == nullptr || column.outgoing->empty());
        require(unused || state_.alive(column.id), "a dead id has holders");
        const Slot own = state_.entities.find(column.id);
        require(!idle_ || unused || column.role != Role::entity || state_.registry.marker->has(own),
                "an entity in use as an id is not marked", own);
        if (column.outgoing == nullptr) return;
        std::size_t totals[2] = {};
        for (const Side::Value side : {Side::source, Side::target}) {
            const Column& index = side == Side::source ? *column.outgoing : *column.incoming;
            check_column(index);
            for (Slot slot = index.next_holder(0); slot != none; slot = index.next_holder(slot + 1))
                totals[side] += check_list(column, side, slot);
        }
        require(totals[0] == totals[1] &&
                    totals[0] == column.outgoing->count() + column.later_edges.size(),
                "a relation's indexes disagree");
        require(!column.traits.exclusive || column.later_edges.empty(),
                "an exclusive relation has two targets");
        edges_ += totals[0];
    }

    // Every child is reached from a root exactly if there is no cycle.
    void check_tree() const {
        const Column& child_of = *state_.registry.child_of;
        std::size_t reached = 0;
        for (Slot root = child_of.incoming->next_holder(0); root != none;
             root = child_of.incoming->next_holder(root + 1)) {
            if (parent_of(state_, root) != none) continue;
            for (Slot slot = root; (slot = next_in_subtree(state_, root, slot)) != none;) ++reached;
        }
        require(reached == child_of.outgoing->count(), "the hierarchy has a cycle");
    }

    void check_watch(const WatchState& watch) const {
        const BorrowedChains chains{watch.spec};
        std::size_t members = 0;
        for (const Page* page : state_.slot_table.pages) {
            Word mask[page_words];
            const std::uint32_t words =
                match<page_words>(watch.spec, *page, 0, mask, {.chains = chains.get()});
            for (std::uint32_t w = 0; w < page_words; ++w) {
                const Word matching = (words >> w & 1U) != 0 ? mask[w] : 0;
                require(matching == watch.members.words(page->number)[w],
                        "a watch's members are not its matches",
                        page->number * page_slots + w * 64);
                require((matching & ~page->remembered[w]) == 0, "a page misses a watch's member");
                members += count_bits(matching);
            }
        }
        require(members == watch.member_count &&
                    watch.reported == members - watch.entered.count() + watch.exited.count() &&
                    watch.dead.capacity() >= watch.dead.size() + watch.reported,
                "a watch's counts are wrong");
    }

    const State& state_;
    // Some invariants lapse while a change is running user code.
    bool idle_;
    std::size_t living_ = 0;
    std::size_t placed_ = 0;
    std::size_t shared_ = 0;
    std::size_t edges_ = 0;
    std::size_t blocks_ = 0;
};

}  // namespace

void validate(const Storage& storage) { Validator{state_of(storage)}.run(); }

}  // namespace weft::detail
