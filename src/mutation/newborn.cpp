#include "mutation/newborn.hpp"

#include <algorithm>

#include "mutation/relocation.hpp"

namespace weft::detail {

namespace {

constexpr std::size_t most_columns = Guesses::most_columns;

using ColumnSet = std::span<Column* const>;

ColumnSet columns_of(const Group& group) { return {group.columns.data(), group.columns.size()}; }

bool has_lower_id(const Column* a, const Column* b) { return a->id < b->id; }

bool includes(ColumnSet all, ColumnSet some) {
    return std::includes(all.begin(), all.end(), some.begin(), some.end(), has_lower_id);
}

Word signature_of(ColumnSet columns) {
    Word signature = 0;
    for (const Column* column : columns) signature |= bit_of(column->id.index());
    return signature;
}

// By size, and then by the first name that only one has: ids may differ after a load.
bool is_smaller(const Group& a, const Group& b) {
    if (a.columns.size() != b.columns.size()) return a.columns.size() < b.columns.size();
    const auto first_apart = [](const Group& group, const Group& other) {
        const Column* first = nullptr;
        for (Column* const& column : group.columns) {
            if (!includes(columns_of(other), {&column, 1}) &&
                (first == nullptr || comes_before(*column, *first)))
                first = column;
        }
        return first;
    };
    return &a != &b && comes_before(*first_apart(a, b), *first_apart(b, a));
}

const Vector<Guesses::Owner>& owners_of(State& state) {
    const SlotTable& table = state.slot_table;
    Vector<Guesses::Owner>& owners = state.guesses.owners;
    if (state.guesses.version == table.guess_version) return owners;
    owners.clear();
    for (std::size_t i = 0; table.owning_groups <= Guesses::most_owners && i < table.groups.size();
         ++i) {
        Group& group = *table.groups[i];
        if (group.kind == Group::Kind::data && group.owns_pages &&
            group.columns.size() <= most_columns)
            owners.push_back({&group, signature_of(columns_of(group))});
    }
    std::sort(owners.begin(), owners.end(),
              [](const auto& a, const auto& b) { return is_smaller(*a.group, *b.group); });
    state.guesses.version = table.guess_version;
    return owners;
}

// The smallest group with pages that has all of these columns, or null.
Group* smallest_owner(State& state, ColumnSet columns) {
    const Word signature = signature_of(columns);
    for (const Guesses::Owner& owner : owners_of(state)) {
        if ((signature & ~owner.signature) == 0 && includes(columns_of(*owner.group), columns))
            return owner.group;
    }
    return nullptr;
}

// Whether a newborn in the host's pages could be called away, by gaining a column that the host
// has.
bool has_rival(State& state, const Group& host, Column* const& gained) {
    return state.slot_table.owning_groups > Guesses::most_owners ||
           std::any_of(owners_of(state).begin(), owners_of(state).end(),
                       [&](const Guesses::Owner& owner) {
                           const ColumnSet columns = columns_of(*owner.group);
                           return owner.group != &host && includes(columns, {&gained, 1}) &&
                                  includes(columns_of(host), columns);
                       });
}

// `from` is the newborn's group: its page's, or the one that it counts toward in a shared page.
WEFT_NOINLINE Guesses::Step choose_step(State& state, Group& from, bool shared, Word held,
                                        Column& gained) {
    Column* columns[most_columns + 1];
    std::size_t count = 0;
    bool fits = false;
    for (std::size_t i = 0; i < from.columns.size(); ++i) {
        if (from.columns[i] == &gained) {
            fits = !shared;
        } else if ((held & bit_of(i)) != 0) {
            columns[count++] = from.columns[i];
        }
    }
    columns[count++] = &gained;
    Group* to = state.slot_table.find_data_group({columns, count});
    if (to == nullptr || !to->owns_pages) {
        Group* larger = fits ? &from : smallest_owner(state, {columns, count});
        if (larger != nullptr) to = larger;
    }
    if (to == nullptr) to = &state.slot_table.data_group({columns, count});
    return {state.slot_table.place_in(from), held, &gained, to,
            fits && !has_rival(state, from, &gained)};
}

// Looks for entities that were born in the group's open page on a guess, and never came to hold all
// of its columns. A set that several of them hold gets pages of its own.
void check_guesses(State& state, const Group& group) {
    constexpr int most_sets = 4;
    if (!group.owns_pages || group.open.empty()) return;
    SlotTable& table = state.slot_table;
    const Page& page = *group.open[group.open.size() - 1];

    Word strays[page_words]{};
    for (const Column* column : group.columns) {
        const Word* words = column->words(page.number);
        for (std::uint32_t w = 0; w < page_words; ++w) strays[w] |= page.live[w] & ~words[w];
    }
    for (int set = 0; set < most_sets; ++set) {
        std::uint32_t last = page_words;
        while (last != 0 && strays[last - 1] == 0) --last;
        if (last-- == 0) return;
        const std::uint32_t sample = last * 64 + highest_bit(strays[last]);
        Column* columns[most_columns];
        std::size_t count = 0;
        Word alike[page_words];
        std::copy_n(strays, page_words, alike);
        for (Column* column : group.columns) {
            const Word* words = column->words(page.number);
            const bool held = test_bit(words, sample);
            if (held) columns[count++] = column;
            for (std::uint32_t w = 0; w < page_words; ++w) alike[w] &= held ? words[w] : ~words[w];
        }
        std::uint32_t members = 0;
        for (std::uint32_t w = 0; w < page_words; ++w) {
            members += count_bits(alike[w]);
            strays[w] &= ~alike[w];
        }
        if (members >= table.threshold() / 4) table.grant_pages(table.data_group({columns, count}));
    }
}

// Null if the newborn is to stay.
WEFT_INLINE Group* next_group(State& state, Slot slot, Column& gained) {
    const SlotTable& table = state.slot_table;
    const Page& page = state.page(slot);
    const bool shared = page.group == &table.shared();
    Group& from = shared ? *table.groups[page.members[offset_of(slot)]] : *page.group;
    if (from.columns.size() > most_columns) return nullptr;
    // In a shared page it holds all of its group's columns. The top bit tells that case apart.
    Word held = shared ? all_bits : 0;
    const std::size_t count = shared ? 0 : from.columns.size();
    WEFT_ROLLED
    for (std::size_t i = 0; i < count; ++i) {
        held |= Word{test_bit(from.columns[i]->words(page.number), offset_of(slot))} << i;
    }
    Vector<Guesses::Step>& steps = state.guesses.steps;
    const std::size_t wanted = table.owning_groups < 4 ? 32 : table.owning_groups < 32 ? 256 : 2048;
    if (WEFT_UNLIKELY(steps.size() < wanted)) steps.resize(wanted);
    const std::uint64_t place = table.place_in(from);
    const std::uint64_t key = (held << 24U) + (std::uint64_t{from.number} << 12U) + gained.position;
    Guesses::Step& step = steps[(key * 0x9E3779B97F4A7C15U >> 52U) & (steps.size() - 1)];
    if (WEFT_UNLIKELY(step.place != place || step.held != held || step.gained != &gained))
        step = choose_step(state, from, shared, held, gained);
    if (step.always_stays) gained.keeps_newborn_in = place;
    return step.to != page.group ? step.to : nullptr;
}

WEFT_NOINLINE Group* next_group_after_check(State& state, Slot slot, Column& gained,
                                            const Group& guess) {
    check_guesses(state, guess);
    return next_group(state, slot, gained);
}

}  // namespace

Group& group_for_empty_spawn(State& state) {
    SlotTable& table = state.slot_table;
    const auto guess = [&]() -> Group& {
        if (table.empty_spawn_group == nullptr) {
            Group* owner = state.options.fixed_placement ? nullptr : smallest_owner(state, {});
            table.empty_spawn_group = owner != nullptr ? owner : &table.bare();
        }
        return *table.empty_spawn_group;
    };
    if (next_spawn_is_sampled(state.entities)) check_guesses(state, guess());
    return guess();
}

Slot place_newborn(State& state, Slot slot, Column& gained) {
    SlotTable& table = state.slot_table;
    Newborn& newborn = state.newborn;
    if (newborn.fixed != 0) newborn.entity = {};
    if (!newborn.entity || state.busy != 0 || gained.traits.transient) return slot;

    Page& page = state.page(slot);
    if (newborn.in_run) {
        const Vector<Column*>& theirs = page.group->columns;
        if (std::find(theirs.begin(), theirs.end(), &gained) != theirs.end()) {
            newborn.place = gained.keeps_newborn_in =
                table.place_in(*page.group) | Newborn::run_bit;
            return slot;
        }
    }
    Group* group = next_group(state, slot, gained);
    if (group != nullptr &&
        WEFT_UNLIKELY(is_sampled(newborn.entity.index() + newborn.entity.generation())) &&
        group->columns.size() <= most_columns) {
        group = next_group_after_check(state, slot, gained, *group);
    }
    if (group == nullptr) {
        newborn.in_run = false;
        newborn.place = table.place_in(*page.group);
        return slot;
    }
    if (page.group == &table.shared() && !group->owns_pages && !table.earns_pages(*group, 1)) {
        gained.prepare(slot);
        table.relabel(page, offset_of(slot), *group);
        return slot;
    }
    slot = move_to_group(state, slot, *group, &gained);
    newborn.in_run = false;
    newborn.place = table.place_in(*state.page(slot).group);
    return slot;
}

}  // namespace weft::detail
