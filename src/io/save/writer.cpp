#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

void write_holders(Writer& out, const Contents& contents) {
    std::vector<ColumnView> held = contents.columns;
    std::erase_if(held, [](ColumnView column) { return !column.has_simulated_holders(); });
    out.body.count(held.size());
    std::vector<Slot> slots;
    for (const ColumnView column : held) {
        slots.clear();
        contents.for_each_holder(column, [&](Slot slot) { slots.push_back(slot); });
        out.entity(column.id());
        out.body.count(slots.size());
        Slot last = none;
        for (const Slot slot : slots) {
            out.slot(slot, std::exchange(last, slot));
            column.with_value(slot, [&](const void* value) { out.value(column, value); });
        }
    }
}

// In runs of one relation, since the order of links counts across relations too.
void write_links(Writer& out, const std::vector<IdView>& links) {
    out.body.count(links.size());
    for (auto first = links.begin(); first != links.end();) {
        const auto end = std::find_if(
            first, links.end(), [&](const IdView& link) { return link.column != first->column; });
        out.entity(first->column.id());
        out.body.count(static_cast<std::size_t>(end - first));
        for (; first != end; ++first) {
            out.slot(first->holder);
            out.slot(first->target);
            out.value(first->home, first->value);
        }
    }
}

// A type's traits belong to the program, and are not saved. Returns the lowest version of the
// format that has those written.
std::uint16_t write_traits(Writer& out, WorldView world) {
    std::vector<ColumnView> chosen = world.columns();
    std::erase_if(chosen, [&](ColumnView column) {
        return !is_simulated(column.id()) || bits_of(column.traits()) == 0 ||
               !world.alive(column.id());
    });
    std::ranges::sort(chosen, {}, &ColumnView::id);
    out.body.count(chosen.size());
    for (const ColumnView column : chosen) {
        out.entity(column.id());
        out.body.count(bits_of(column.traits()));
    }
    const auto is_new = [](ColumnView column) {
        return column.traits().transitive || column.traits().symmetric;
    };
    return std::ranges::any_of(chosen, is_new) ? 2 : 1;
}

}  // namespace

Payload write_save(WorldView world, Result& result) {
    const Contents contents{world};
    contents.note_unloadable(result);
    Writer out{contents};
    std::uint16_t version = write_handles(out.body, world);
    write_placement(out, contents);
    version = std::max(version, write_traits(out, world));
    write_holders(out, contents);
    write_links(out, contents.links([](const IdView&) { return true; }));
    out.body.count(contents.resources.size());
    for (const ColumnView column : contents.resources) {
        out.body.count(out.type(column.id()));
        out.value(column, column.resource());
    }
    write_pending(out, contents, result);
    version = std::max(version, write_anchors(out.body, world));
    ByteWriter bytes = out.finish();
    return {std::move(bytes), std::max(version, out.version())};
}

}  // namespace weft::detail::io
