#include "io/save/format.hpp"
#include "io/save/placement.hpp"

namespace weft::detail::io {
namespace {

std::uint8_t bits_of(const Traits& traits) {
    return static_cast<std::uint8_t>(
        (traits.exclusive ? exclusive_bit : 0) | (traits.transient ? transient_bit : 0) |
        (traits.on_target_destroyed == Cleanup::destroy ? dies_with_target_bit : 0) |
        (traits.on_destroyed == Cleanup::destroy ? dies_with_id_bit : 0));
}

void write_holders(Writer& out, const Contents& contents) {
    std::vector<const Column*> held;
    std::ranges::copy_if(contents.columns, std::back_inserter(held),
                         [](auto* column) { return !column->empty(); });
    out.body.count(held.size());
    std::vector<Slot> slots;
    for (const Column* column : held) {
        slots.clear();
        contents.for_each_holder(*column, [&](Slot slot) { slots.push_back(slot); });
        out.entity(column->id);
        out.body.count(slots.size());
        Slot last = none;
        for (const Slot slot : slots) {
            out.slot(slot, std::exchange(last, slot));
            with_value(*column, slot, [&](const void* value) { out.value(column, value); });
        }
    }
}

// In runs of one relation, since the order of links counts across relations too.
void write_links(Writer& out, const std::vector<Link>& links) {
    out.body.count(links.size());
    for (auto first = links.begin(); first != links.end();) {
        const auto end = std::find_if(
            first, links.end(), [&](const Link& link) { return link.relation != first->relation; });
        out.entity(first->relation->id);
        out.body.count(static_cast<std::size_t>(end - first));
        for (; first != end; ++first) {
            out.slot(first->edge->source());
            out.slot(first->edge->target());
            out.value(first->home, first->value);
        }
    }
}

}  // namespace

std::vector<const Column*> entities_with_traits(const State& state) {
    std::vector<const Column*> found;
    for (const Column* column : state.registry.columns) {
        if (column->role == Role::entity && bits_of(column->traits) != 0 &&
            state.alive(column->id)) {
            found.push_back(column);
        }
    }
    std::ranges::sort(found, {}, &Column::id);
    return found;
}

ByteWriter write_save(const State& state, Result& result) {
    const Contents contents{state};
    contents.note_unloadable(result);
    Writer out{contents};
    write_placement(out, contents);

    const std::vector<const Column*> chosen = entities_with_traits(state);
    out.body.count(chosen.size());
    for (const Column* column : chosen) {
        out.entity(column->id);
        out.body.byte(bits_of(column->traits));
    }
    write_holders(out, contents);
    write_links(out, contents.links());
    out.body.count(contents.resources.size());
    for (const Column* column : contents.resources) {
        out.body.count(out.type(column->id));
        out.value(column, column->resource);
    }
    write_pending(out, contents, result);
    return out.finish();
}

}  // namespace weft::detail::io
