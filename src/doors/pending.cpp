// Reads what is pending for the view, and puts it back for the builder.

#include <algorithm>
#include <deque>
#include <map>

#include "doors/builder.hpp"
#include "schedule/machine.hpp"

namespace weft::detail {
namespace {

constexpr Test filter_tests[] = {Test::added, Test::changed, Test::removed};

std::string_view name_in(const Vector<char>& name) { return {name.data(), name.size()}; }

/// A reader that was parked and never taken is not passed on again, or it would last for ever.
bool is_in_use(const Reader& reader) {
    const Vector<Reader*>& parked = reader.matcher.parked_readers;
    return !reader.name.empty() && !reader.local &&
           std::find(parked.begin(), parked.end(), &reader) == parked.end();
}

}  // namespace

bool outlasts_loads(WorldView world, ColumnView resource) {
    return machine_with(state_of(world), resource.id()) != nullptr;
}

std::vector<PendingFilter> pending_filters(WorldView world) {
    std::vector<PendingFilter> filters;
    for (const Reader* reader : state_of(world).readers) {
        if (!is_in_use(*reader) || !world.alive(reader->column->id)) continue;
        const auto test = static_cast<std::uint32_t>(std::ranges::find(filter_tests, reader->test) -
                                                     filter_tests);
        filters.push_back(
            {std::string{name_in(reader->name)}, reader->column->id, test, reader->target, {}});
        world.for_each_entity([&](Slot slot, Entity) {
            if (reader->pending.has(slot) || reader->taken.has(slot))
                filters.back().slots.push_back(slot);
        });
    }
    return filters;
}

std::vector<PendingEvents> pending_events(WorldView world) {
    std::vector<PendingEvents> queues;
    for (const EventQueue* queue : state_of(world).timeline.queues) {
        queues.push_back({ColumnView{state_of(world).registry.find(*queue->type)}, queue->first,
                          queue->count, queue->at(0)});
        for (const InboxPosition* position : queue->positions)
            queues.back().readers.emplace_back(name_in(position->name),
                                               position->next - queue->first);
    }
    return queues;
}

std::vector<PendingTime> pending_times(WorldView world) {
    std::vector<PendingTime> times;
    for (const Clock* clock : state_of(world).timeline.clocks)
        times.push_back({name_in(clock->name), clock->accumulated, clock->elapsed, clock->ticks});
    return times;
}

void WorldBuilder::open_events(ColumnView column, std::uint64_t first, std::size_t count) {
    queue_ = &state_.timeline.open_queue(state_, column.type());
    queue_->first = first;
    queue_->reserve(count);
}

void WorldBuilder::add_time(const PendingTime& time) {
    Clock& clock = state_.timeline.add_clock(time.name);
    clock.accumulated = time.accumulated;
    clock.elapsed = time.elapsed;
    clock.ticks = time.ticks;
}

// Each staged filter goes to the world's own that is like it. For one that the world lacks, a
// reader is parked in it, for a query that is made later.
void WorldBuilder::replace() {
    finish();
    State& world = state_of(Internals::storage(target_));
    // Otherwise a level that a once() system loads would have that system run again.
    state_.timeline.keep_timers(world.timeline);
    // Readers that are alike, as in copies of one query, are matched in the order of their making.
    std::map<std::tuple<std::string_view, Entity, Test, Entity>, std::deque<Reader*>> alike;
    for (Reader* reader : world.readers) {
        if (is_in_use(*reader))
            alike[{name_in(reader->name), reader->column->id, reader->test, reader->target}]
                .push_back(reader);
    }
    // Those made here; and after the swap, those that an earlier load parked.
    Vector<Reader*> parked{world.heap};
    const auto release = [&] {
        while (!parked.empty()) world.heap.destroy(parked.pop_back());
    };
    const Finally on_failure{release};
    std::vector<Reader*> own;
    for (const PendingFilter& filter : filters_) {
        const Test test = filter_tests[filter.test];
        std::deque<Reader*>& left = alike[{filter.name, filter.id, test, filter.target}];
        if (left.empty()) {
            const Term term{
                .key = key_of(filter.target ? pair(filter.id, filter.target) : Id{filter.id}),
                .test = test};
            parked.reserve(parked.size() + 1);
            // It is named afterwards, or it would take the place of one that an earlier load
            // parked.
            parked.push_reserved(world.heap.make<Reader>(world, term, std::string_view{}));
            parked.back()->name.assign(filter.name.data(), filter.name.size());
            left.push_back(parked.back());
        }
        own.push_back(left.front());
        left.pop_front();
    }
    auto hand_over = [&] {
        for (std::size_t i = 0; i < own.size(); ++i) {
            for (const Page* page : world.slot_table.pages) {
                if (!page->local) own[i]->pending.forget_page(page->number);
            }
            for (const Slot slot : filters_[i].slots) own[i]->pending.set(slot);
        }
        world.parked_readers.swap(parked);
        release();
    };
    adopt(
        target_, scratch_, [](void* self) { (*static_cast<decltype(hand_over)*>(self))(); },
        &hand_over);
}

}  // namespace weft::detail
