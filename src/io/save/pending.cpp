#include "base/reals.hpp"
#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

/// Leaves room for a count to go on rising.
constexpr std::uint64_t max_counter = std::uint64_t{1} << 62U;

/// Each filter slows every change to its id, and takes time to be rid of.
constexpr std::size_t max_filters = 10'000;

void check_filter_count(std::size_t count) {
    if (count <= max_filters) return;
    refuse("it has more than the limit of " + std::to_string(max_filters) +
           " named change filters. Name fewer.");
}

void write_filters(Writer& out, const Contents& contents) {
    std::vector<PendingFilter> filters = pending_filters(contents.world);
    std::erase_if(filters, [&](const PendingFilter& filter) {
        return !contents.covers(contents.world.column(filter.id)) ||
               !contents.can_name(filter.id) ||
               (filter.target != any && !contents.can_name(filter.target));
    });
    check_filter_count(filters.size());
    out.body.count(filters.size());
    for (const PendingFilter& filter : filters) {
        out.body.text(filter.name);
        out.entity(filter.id);
        out.body.count(filter.test);
        out.entity(filter.target);
        out.body.count(filter.slots.size());
        Slot last = none;
        for (const Slot slot : filter.slots) out.slot(slot, std::exchange(last, slot));
    }
}

void read_filter(Parser& parser, Loader& loader) {
    ByteReader& in = parser.in;
    PendingFilter filter;
    filter.name = in.text();
    filter.id = parser.entity();
    filter.test = in.below(3);
    const Entity target = in.entity();
    filter.target = parser.translate(target);
    const std::size_t count = in.count();
    // In the world it has two bits for every slot.
    const std::uint64_t bits =
        std::uint64_t{PlacementView{loader.world}.page_count()} * page_slots * 2;
    parser.reading.charge(1, 256 + bits / 8 + 2 * filter.name.size() + count * sizeof(Slot));
    filter.slots.resize(count);
    Slot last = none;
    for (Slot& slot : filter.slots) {
        slot = last = read_slot(parser, last);
        if (!loader.world.handle(slot)) malformed("a change filter lists an empty slot");
    }
    const bool known = loader.world.alive(filter.id) && (filter.target || !target);
    if (known && !filter.name.empty()) loader.add_filter(std::move(filter));
}

void write_queues(Writer& out, const Contents& contents, Result& result) {
    std::vector<PendingEvents> queues = pending_events(contents.world);
    std::erase_if(queues, [&](const PendingEvents& queue) {
        if (queue.column.traits().transient) return true;
        if (!queue.column.is_described() && queue.count != 0) {
            result.add_note("The pending events of " + std::string{queue.column.name()} +
                            " were left out, as it has no WEFT_FIELDS.");
        }
        return !queue.column.is_described();
    });
    out.body.count(queues.size());
    for (const auto& [column, first, count, values, readers] : queues) {
        out.body.count(out.type(column.id()));
        out.body.count(first);
        out.body.count(count);
        for (std::size_t i = 0; i < count; ++i)
            column.is_tag() ? out.body.byte(0)
                            : out.value(column, byte_offset(values, i * column.type().size));
        out.body.count(readers.size());
        for (const auto& [name, seen] : readers) {
            out.body.text(name);
            out.body.count(seen);
        }
    }
}

void read_queue(Parser& parser, Loader& loader, std::unordered_set<Entity>& opened) {
    ByteReader& in = parser.in;
    SavedType& type = parser.type();
    const std::uint64_t first = in.number();
    const std::size_t count = in.count();
    if (first > max_counter) malformed("an event's number is too large");

    // A queue of a type that has gone is worth a word only if it held something.
    const bool kept =
        (type.column && !type.column.traits().transient) || (count != 0 && parser.accepts(type));
    if (kept) {
        if (!opened.insert(type.column.id()).second) malformed("a type has two queues of events");
        parser.reading.afford(count, type.column.type().size);
        loader.open_events(type.column, first, count);
    }
    const auto fill = [&](void* value) { parser.value(in, &type, type.column, value); };
    for (std::size_t i = 0; i < count; ++i) {
        if (type.shape == nullptr) in.below(1);
        kept ? loader.add_event(Filler{type.column, fill}.source()) : parser.skip_value(&type);
    }
    for (std::size_t left = in.count(); left != 0; --left) {
        const std::string_view name = in.text();
        const std::uint64_t seen = in.below(std::uint64_t{count} + 1);
        if (kept) loader.add_event_reader(name, seen);
        loader.account();
    }
}

}  // namespace

void write_clocks(Writer& out, std::span<const PendingTime> times) {
    out.body.count(times.size());
    for (const PendingTime& time : times) {
        out.body.text(time.name);
        out.body.fixed(time.accumulated);
        out.body.fixed(time.elapsed);
        out.body.count(time.ticks);
    }
}

void read_clocks(ByteReader& in, Loader& loader) {
    for (std::size_t left = in.count(); left != 0; --left) {
        const PendingTime time{in.text(), in.fixed<double>(), in.fixed<double>(), in.number()};
        if (!is_finite(time.accumulated) || !is_finite(time.elapsed))
            malformed("a clock has no time");
        loader.add_time(time);
        loader.account();
    }
}

void write_pending(Writer& out, const Contents& contents, Result& result) {
    write_filters(out, contents);
    write_queues(out, contents, result);
    write_clocks(out, pending_times(contents.world));
}

void read_pending(Parser& parser, Loader& loader) {
    ByteReader& in = parser.in;
    check_filter_count(ByteReader{in}.count());
    for (std::size_t left = in.count(); left != 0; --left) read_filter(parser, loader);
    std::unordered_set<Entity> opened;
    for (std::size_t left = in.count(); left != 0; --left) read_queue(parser, loader, opened);
    read_clocks(in, loader);
}

}  // namespace weft::detail::io
