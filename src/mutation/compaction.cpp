// Compaction has three steps: entities go to the group of the data that they hold now; each group's
// last entities fill its holes; and each group is partitioned by its tags, the commonest first.
// Every step finds its work a word at a time, so a call can stop anywhere and the next carries on.
// It passes over the pages that have not changed since a call found nothing left to do in them,
// which has no bearing on the result.

#include <algorithm>

#include "mutation/relocation.hpp"
#include "mutation/shrinking.hpp"
#include "storage/locals.hpp"
#include "storage/slabs.hpp"

namespace weft::detail {
namespace {

// Partitioning by more tags than this would leave runs too short to gain from.
constexpr std::size_t most_tags = 16;

class Compactor : Pinned {
public:
    Compactor(State& state, std::size_t budget)
        : state_(state),
          left_(budget),
          lock_(state),
          columns_(state.column_lists, state.heap),
          examined_(state.compaction.examined),
          pages_(state.compaction.pages),
          movable_(state.compaction.movable) {
        examined_.assign(table().untidy_pages);
        for_each_examined([&](Page& page) { mark_tidy(page); });
    }
    ~Compactor() {
        if (!finished_) for_each_examined([&](Page& page) { table().mark_untidy(page); });
    }

    /// Returns what is left of the budget.
    std::size_t run() {
        // A group that earns pages draws its members out of the shared ones, which needs another
        // sweep.
        for (std::uint32_t owning = none;
             std::exchange(owning, table().owning_groups) != table().owning_groups;) {
            regroup_all();
            if (left_ == 0 || !table().shared().untidy) break;
            for (Group* group : table().groups) {
                // A set that has the first page to itself lies in one run there.
                const std::uint32_t members = group->shared_members;
                if (members >= table().threshold() &&
                    (members != table().pages[0]->count || table().shared().page_count > 1))
                    table().grant_pages(*group);
            }
        }
        arrange_groups();
        // Local entities get what the rest have left of the budget.
        if (state_.entities.local_alive != 0) {
            local_ = true;
            last_group_ = nullptr;
            regroup_all();
            arrange_groups();
        }
        finished_ = left_ >= 2;
        if (!finished_) return left_;

        // What this call has changed stays untidy, for the next to look at.
        for (Group* group : table().groups) group->untidy = false;
        const Vector<Word>& untidy = table().untidy_pages;
        for (auto number = next_bit(untidy.data(), untidy.size(), 0); number != none;
             number = next_bit(untidy.data(), untidy.size(), number + 1)) {
            if (Group* group = table().pages[number]->group) group->untidy = true;
        }
        return left_;
    }

private:
    struct Tag {
        const Column* column;
        std::size_t holders;
    };

    [[nodiscard]] SlotTable& table() const { return state_.slot_table; }

    void regroup_all() {
        for (auto number = next_changed(0); number != none && left_ != 0;
             number = next_changed(number + 1)) {
            if (table().pages[number]->local == local_) regroup(*table().pages[number]);
        }
    }

    void arrange_groups() {
        for_each_group([&](Group& group) { fill_holes(group); });
        for_each_group([&](Group& group) {
            if (group.kind != Group::Kind::shared) sort_by_tags(group);
        });
    }

    static bool is_pool(const Group& group) {
        return group.kind == Group::Kind::pool || group.kind == Group::Kind::local_pool;
    }
    static bool hosts_components(const Group& group) {
        return group.kind == Group::Kind::components || group.kind == Group::Kind::guests;
    }

    template <class Visit> void for_each_examined(Visit visit) {
        for (std::size_t i = 0; i < examined_.size(); ++i) {
            for (const std::uint32_t bit : SetBits{examined_[i]})
                visit(*table().pages[i * 64 + bit]);
        }
    }

    void mark_tidy(Page& page) {
        page.tidy = true;
        clear_bit(table().untidy_pages.data(), page.number);
        if (page.group != nullptr) page.group->untidy = true;
        for (Block* block : page.blocks) {
            if (block->column->is_id()) block->flags |= Block::tidy;
        }
    }

    // Whether a page has changed since the last call, or during this one.
    [[nodiscard]] bool has_changed(const Page& page) const {
        return !page.tidy ||
               (page.number / 64 < examined_.size() && test_bit(examined_.data(), page.number));
    }
    [[nodiscard]] std::uint32_t next_changed(std::uint32_t from) const {
        const Vector<Word>& untidy = table().untidy_pages;
        return std::min(next_bit(examined_.data(), examined_.size(), from),
                        next_bit(untidy.data(), untidy.size(), from));
    }

    // Neighbours mostly hold the same, so the last answer is tried first.
    Group& group_of(Slot slot) {
        columns_->clear();
        state_.for_each_column(slot, [&](Column& column) {
            if (column.is_id() && column.is_paged()) columns_->push_back(&column);
        });
        if (last_group_ == nullptr ||
            !std::is_permutation(columns_->begin(), columns_->end(), last_group_->columns.begin(),
                                 last_group_->columns.end())) {
            const std::span key{columns_->data(), columns_->size()};
            last_group_ = local_ ? &local_group(state_, key) : &table().data_group(key);
        }
        return *last_group_;
    }

    // The movable entities of a page whose data is not its group's.
    static void find_strangers(const Page& page, Word* strangers) {
        const Vector<Column*>& own = page.group->columns;
        Word fits[page_words];
        std::fill_n(fits, page_words, all_bits);
        std::size_t found = 0;
        for (const Block* block : page.blocks) {
            if (!block->column->is_id() || !block->column->is_paged()) continue;
            const bool wanted = std::find(own.begin(), own.end(), block->column) != own.end();
            found += wanted ? 1 : 0;
            for (std::uint32_t w = 0; w < page_words; ++w)
                fits[w] &= wanted ? block->words[w] : ~block->words[w];
        }
        find_movable(page, strangers);
        if (found != own.size() || page.group->kind == Group::Kind::shared) return;
        for (std::uint32_t w = 0; w < page_words; ++w) strangers[w] &= ~fits[w];
    }

    void regroup(Page& page) {
        if (page.group == nullptr || is_pool(*page.group) || hosts_components(*page.group)) return;
        const bool shared = page.group->kind == Group::Kind::shared;
        Word strangers[page_words];
        find_strangers(page, strangers);
        for (auto offset = next_bit(strangers, page_words, 0); offset != none && left_ != 0;
             offset = next_bit(strangers, page_words, offset + 1)) {
            const Slot slot = page.number * page_slots + offset;
            Group& group = group_of(slot);
            if (shared) {
                if (page.members[offset] != group.number) table().relabel(page, offset, group);
                if (!group.owns_pages) continue;
            }
            move_to_group(state_, slot, group);
            --left_;
        }
    }

    // Visits the untidy groups in the order of their first pages, with `pages_` set to each one's.
    template <class Visit> void for_each_group(Visit visit) {
        Vector<Page*>& all = state_.compaction.grouped;
        Vector<std::uint32_t>& starts = state_.compaction.first_pages;
        starts.clear();
        starts.resize(table().groups.size(), none);
        all.clear();
        for (Page* page : table().pages) {
            const Group* group = page->group;
            if (group == nullptr || !group->untidy || page->local != local_ ||
                hosts_components(*group))
                continue;
            if (starts[group->number] == none) {
                starts[group->number] = static_cast<std::uint32_t>(all.size());
                all.resize_for_overwrite(all.size() + group->page_count);
            }
            all[starts[group->number]++] = page;
        }
        for (std::size_t i = 0; i < all.size() && left_ != 0; i += pages_.size()) {
            pages_.assign(&all[i], all[i]->group->page_count);
            visit(*all[i]->group);
        }
    }

    // A position counts slots through the pages of the group in hand.
    [[nodiscard]] Slot slot_at(std::size_t position) const {
        return pages_[position / page_slots]->number * page_slots +
               static_cast<Slot>(position % page_slots);
    }

    void fill_holes(Group& group) {
        Word movable[page_words];
        for (std::size_t w = pages_.size() * page_words; w-- > 0;) {
            if (w % page_words == page_words - 1) find_movable(*pages_[w / page_words], movable);
            for (Word bits = movable[w % page_words]; bits != 0;
                 bits &= ~bit_of(highest_bit(bits))) {
                if (left_ == 0 || group.open.empty()) return;
                const Slot last = slot_at(w * 64 + highest_bit(bits));
                Page& open = *group.open.back();
                if (open.number * page_slots + SlotTable::lowest_free(open) > last) return;
                if (group.kind == Group::Kind::shared) {
                    // While it moves it counts twice, which must not earn its group pages.
                    Group& own =
                        *state_.slot_table.groups[state_.page(last).members[offset_of(last)]];
                    --own.shared_members;
                    const Finally recount{[&] { ++own.shared_members; }};
                    move_to_group(state_, last, own);
                } else {
                    move_to_group(state_, last, group);
                }
                --left_;
            }
        }
    }

    [[nodiscard]] Word holders(const Column& tag, std::size_t w) const {
        return tag.word(pages_[w / page_words]->number, static_cast<std::uint32_t>(w % page_words));
    }

    void sort_by_tags(Group& group) {
        columns_->clear();
        for (const Page* page : pages_) {
            for (const Block* block : page->blocks) {
                // A pool may hold any data, so there that counts as a tag too.
                const Column& column = *block->column;
                if (column.is_id() && (local_ || !column.id.is_local()) &&
                    (column.is_tag() || (column.is_paged() && is_pool(group))))
                    columns_->push_back(block->column);
            }
        }
        if (columns_->empty()) {
            group.sorted_by = 0;
            return;
        }
        std::sort(columns_->begin(), columns_->end(),
                  [](auto* a, auto* b) { return a->id < b->id; });
        movable_.resize_for_overwrite(pages_.size() * page_words);
        for (std::size_t p = 0; p < pages_.size(); ++p)
            find_movable(*pages_[p], &movable_[p * page_words]);
        Tag tags[most_tags + 1];
        std::size_t count = 0;
        std::size_t population = 0;
        for (const Word bits : movable_) population += count_bits(bits);
        for (Column* column :
             std::span{columns_->begin(), std::unique(columns_->begin(), columns_->end())}) {
            Tag tag{column, 0};
            for (std::size_t p = 0; p < pages_.size(); ++p) {
                const Block* block = column->block(pages_[p]->number);
                for (std::uint32_t w = 0; block != nullptr && w < page_words; ++w)
                    tag.holders += count_bits(block->words[w] & movable_[p * page_words + w]);
            }
            // Whether a smaller entity tag has blocks depends on its past, which must not affect
            // the order.
            if (tag.holders == population ||
                tag.holders <= (column->role == Role::entity ? Column::rare_limit : 0))
                continue;
            Tag* at = std::find_if(tags, tags + count, [&](const Tag& other) {
                return tag.holders != other.holders ? tag.holders > other.holders
                                                    : comes_before(*column, *other.column);
            });
            std::move_backward(at, tags + count, tags + count + 1);
            *at = tag;
            count = std::min(count + 1, most_tags);
        }
        std::uint64_t order = 1;
        for (const Tag& tag : std::span{tags, count}) order = mix(order + tag.column->id.bits());
        same_order_ = std::exchange(group.sorted_by, 0) == order;
        partition({tags, count}, 0, movable_.size() * 64);
        if (left_ >= 2) group.sorted_by = order;
    }

    // Puts the holders of the first tag first, and then does the same within each side for the
    // rest.
    void partition(std::span<const Tag> tags, std::size_t begin, std::size_t end) {
        if (tags.empty() || end - begin < 2) return;
        // Any stretch of what the last call sorted is still in order.
        if (same_order_ &&
            std::none_of(&pages_[begin / page_slots], &pages_[(end - 1) / page_slots] + 1,
                         [&](const Page* page) { return has_changed(*page); }))
            return;
        const Column& tag = *tags[0].column;
        std::size_t low = begin;
        for (std::size_t high = end;;) {
            while (low < high) {
                const Word lacking = movable_[low / 64] & ~holders(tag, low / 64) & bits_from(low);
                low = std::min(high, low / 64 * 64 + (lacking != 0 ? lowest_bit(lacking) : 64));
                if (lacking != 0) break;
            }
            while (low < high) {
                const std::size_t w = (high - 1) / 64;
                const Word holding = movable_[w] & holders(tag, w) & bits_through(high - 1);
                high = std::max(low, w * 64 + (holding != 0 ? highest_bit(holding) + 1 : 0));
                if (holding != 0) break;
            }
            if (low == high) break;
            if (left_ < 2) return;
            swap_slots(state_, slot_at(low++), slot_at(--high));
            left_ -= 2;
        }
        partition(tags.subspan(1), begin, low);
        partition(tags.subspan(1), low, end);
    }

    State& state_;
    std::size_t left_;
    // Move constructors must not change the world.
    StructureLock lock_;
    Borrowed<Vector<Column*>> columns_;
    Vector<Word>& examined_;
    Vector<Page*>& pages_;
    Vector<Word>& movable_;
    Group* last_group_ = nullptr;
    // Which kind of pages it is working on.
    bool local_ = false;
    bool same_order_ = false;
    bool finished_ = false;
};

// Puts each group's blocks side by side. A loop over some groups then never strays into the others'
// memory, nor does the processor's prefetcher.
void pack_columns(State& state) {
    Vector<std::uint32_t> order{state.heap};
    order.reserve(state.slot_table.pages.size());
    const auto rank = [&](std::uint32_t page) {
        const Group* group = state.slot_table.pages[page]->group;
        return std::pair{group != nullptr ? group->number : none, page};
    };
    for (Column* column : state.registry.columns) {
        for (Column* part : {column, column->outgoing, column->incoming}) {
            if (part == nullptr || part->slabs == nullptr) continue;
            order.clear();
            for (const Block* block : part->directory) {
                if (block != nullptr && block != part->short_block)
                    order.push_reserved(block->page);
            }
            std::sort(order.begin(), order.end(),
                      [&](auto a, auto b) { return rank(a) < rank(b); });
            pack_slabs(*part, {order.data(), order.size()});
        }
    }
}

}  // namespace

std::size_t compact(Storage& storage, std::size_t budget) {
    require_idle(storage, "compact");
    State& state = state_of(storage);
    state.newborn = {};
    const Vector<Word>& untidy = state.slot_table.untidy_pages;
    const bool idle = next_bit(untidy.data(), untidy.size(), 0) == none;
    const std::size_t moved = idle ? 0 : budget - Compactor{state, budget}.run();
    if (budget != ~std::size_t{0}) return moved;
    const std::size_t lowered = lower_pages(state);
    pack_columns(state);
    release_peak_memory(state);
    return moved + lowered;
}

}  // namespace weft::detail
