#include "io/save/pending.hpp"

#include <deque>
#include <map>

#include "base/reals.hpp"

#include "io/save/placement.hpp"

namespace weft::detail::io {
namespace {

constexpr Test saved_tests[] = {Test::added, Test::changed, Test::removed};
/// Leaves room for a count to go on rising.
constexpr std::uint64_t max_counter = std::uint64_t{1} << 62U;

/// Each reader slows every change to its id, and takes time to be rid of.
constexpr std::size_t max_readers = 10'000;

void check_reader_count(std::size_t count) {
    if (count <= max_readers) return;
    refuse("it has more than the limit of " + std::to_string(max_readers) +
           " named change filters. Name fewer.");
}

std::string_view text_of(const Vector<char>& name) { return {name.data(), name.size()}; }

/// A reader that was parked and never taken is not saved again, or it would last for ever.
bool is_in_use(const Reader& reader) {
    const Vector<Reader*>& parked = reader.matcher.parked_readers;
    return !reader.name.empty() && std::find(parked.begin(), parked.end(), &reader) == parked.end();
}

void write_readers(Writer& out, const Contents& contents) {
    std::vector<const Reader*> named;
    for (const Reader* reader : contents.state.readers) {
        if (is_in_use(*reader) && contents.state.alive(reader->column->id) &&
            contents.covers(*reader->column) && contents.can_name(reader->column->id) &&
            (reader->target == any || contents.can_name(reader->target))) {
            named.push_back(reader);
        }
    }
    check_reader_count(named.size());
    out.body.count(named.size());
    std::vector<Slot> slots;
    for (const Reader* reader : named) {
        out.body.text(text_of(reader->name));
        out.entity(reader->column->id);
        out.body.count(
            static_cast<std::size_t>(std::ranges::find(saved_tests, reader->test) - saved_tests));
        out.entity(reader->target);
        slots.clear();
        contents.for_each_entity([&](Slot slot, Entity) {
            if (reader->pending.has(slot) || reader->taken.has(slot)) slots.push_back(slot);
        });
        out.body.count(slots.size());
        Slot last = none;
        for (const Slot slot : slots) out.slot(slot, std::exchange(last, slot));
    }
}

std::vector<SavedReader> read_readers(Parser& parser, const State& state) {
    ByteReader& in = parser.in;
    const std::size_t end = state.slot_table.pages.size() * page_slots;
    std::vector<SavedReader> readers;
    const std::size_t listed = in.count();
    check_reader_count(listed);
    for (std::size_t n = 0; n < listed; ++n) {
        SavedReader reader;
        reader.name = in.text();
        reader.id = parser.entity();
        reader.test = saved_tests[in.below(std::size(saved_tests))];
        const Entity target = in.entity();
        reader.target = parser.translate(target);
        const std::size_t count = in.count();
        // In the world it has two bits for every slot.
        parser.reading.charge(
            1, sizeof(Reader) + end / 4 + 2 * reader.name.size() + count * sizeof(Slot));
        reader.pending.resize(count);
        Slot last = none;
        for (Slot& slot : reader.pending) {
            slot = last = read_slot(parser, state, last);
            if (!state.handle(slot)) malformed("a change filter lists an empty slot");
        }
        const bool known = state.alive(reader.id) && (reader.target || !target);
        if (known && !reader.name.empty()) readers.push_back(std::move(reader));
    }
    return readers;
}

void write_queues(Writer& out, const Contents& contents, Result& result) {
    std::vector<std::pair<const EventQueue*, const Column*>> kept;
    for (const EventQueue* queue : contents.state.timeline.queues) {
        const Column* column = contents.state.registry.find(*queue->type);
        if (column->traits.transient) continue;
        if (column->type->shape != nullptr) {
            kept.emplace_back(queue, column);
        } else if (queue->count != 0) {
            result.add_note("The pending events of " + std::string{column->type->label()} +
                            " were left out, as it has no WEFT_FIELDS.");
        }
    }
    out.body.count(kept.size());
    for (const auto& [queue, column] : kept) {
        out.body.count(out.type(column->id));
        out.body.count(queue->first);
        out.body.count(queue->count);
        for (std::size_t i = 0; i < queue->count; ++i) {
            column->is_tag() ? out.body.byte(0) : out.value(column, queue->at(i));
        }
        out.body.count(queue->positions.size());
        for (const InboxPosition* position : queue->positions) {
            out.body.text(text_of(position->name));
            out.body.count(position->next - queue->first);
        }
    }
}

void read_queue(Parser& parser, Builder& builder, std::unordered_set<const Column*>& seen) {
    ByteReader& in = parser.in;
    SavedType& type = parser.type();
    const std::uint64_t first = in.number();
    const std::size_t count = in.count();
    if (first > max_counter) malformed("an event's number is too large");

    // A queue of a type that has gone is worth a word only if it held something.
    const bool known = type.column != nullptr && !type.column->traits.transient;
    EventQueue* queue = nullptr;
    if (known || (count != 0 && parser.accepts(type))) {
        if (!seen.insert(type.column).second) malformed("a type has two queues of events");
        queue = &builder.state.timeline.open_queue(builder.state, *type.column->type);
        queue->first = first;
        parser.reading.afford(count, type.column->type->size);
        queue->reserve(count);
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (type.shape == nullptr) in.below(1);
        if (queue == nullptr) {
            parser.skip_value(&type);
            continue;
        }
        Filler filler{type.column,
                      [&](void* value) { parser.value(in, &type, type.column, value); }};
        queue->push(filler.source());
    }
    for (std::size_t left = in.count(); left != 0; --left) {
        const std::string_view name = in.text();
        const std::uint64_t next = first + in.below(std::uint64_t{count} + 1);
        if (queue != nullptr) queue->add_position(name, next);
        builder.account();
    }
}

}  // namespace

void write_pending(Writer& out, const Contents& contents, Result& result) {
    write_readers(out, contents);
    write_queues(out, contents, result);
    out.body.count(contents.state.timeline.clocks.size());
    for (const Clock* clock : contents.state.timeline.clocks) {
        out.body.text(text_of(clock->name));
        out.body.fixed(clock->accumulated);
        out.body.fixed(clock->elapsed);
        out.body.count(clock->ticks);
    }
}

std::vector<SavedReader> read_pending(Parser& parser, Builder& builder) {
    ByteReader& in = parser.in;
    std::vector<SavedReader> readers = read_readers(parser, builder.state);
    std::unordered_set<const Column*> seen;
    for (std::size_t left = in.count(); left != 0; --left) read_queue(parser, builder, seen);
    for (std::size_t left = in.count(); left != 0; --left) {
        Clock& clock = builder.state.timeline.add_clock(in.text());
        clock.accumulated = in.fixed<double>();
        clock.elapsed = in.fixed<double>();
        clock.ticks = in.number();
        if (!is_finite(clock.accumulated) || !is_finite(clock.elapsed))
            malformed("a clock has no time");
        builder.account();
    }
    return readers;
}

ReaderHandover::ReaderHandover(State& world, std::vector<SavedReader> saved)
    : world_(world), saved_(std::move(saved)), parked_(world.heap) {
    // Readers that are alike, as in copies of one query, are matched in the order of their making.
    std::map<std::tuple<std::string_view, Entity, Test, Entity>, std::deque<Reader*>> alike;
    for (Reader* reader : world.readers) {
        if (!is_in_use(*reader)) continue;
        alike[{text_of(reader->name), reader->column->id, reader->test, reader->target}].push_back(
            reader);
    }
    Finally undo{[this] { release(); }};
    for (const SavedReader& reader : saved_) {
        std::deque<Reader*>& left = alike[{reader.name, reader.id, reader.test, reader.target}];
        if (!left.empty()) {
            own_.push_back(left.front());
            left.pop_front();
            continue;
        }
        const Term term{
            .key = key_of(reader.target ? pair(reader.id, reader.target) : Id{reader.id}),
            .test = reader.test};
        parked_.reserve(parked_.size() + 1);
        // It is named afterwards, or it would take the place of one that an earlier load parked.
        parked_.push_reserved(world.heap.make<Reader>(world, term, std::string_view{}));
        parked_.back()->name.assign(reader.name.data(), reader.name.size());
        own_.push_back(parked_.back());
    }
    undo.dismiss();
}

ReaderHandover::~ReaderHandover() { release(); }

void ReaderHandover::release() noexcept {
    while (!parked_.empty()) world_.heap.destroy(parked_.pop_back());
}

void ReaderHandover::commit() noexcept {
    for (std::size_t i = 0; i < own_.size(); ++i) {
        own_[i]->pending.clear();
        for (const Slot slot : saved_[i].pending) own_[i]->pending.set(slot);
    }
    world_.parked_readers.swap(parked_);
    release();
}

}  // namespace weft::detail::io
