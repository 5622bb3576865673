#pragma once

// What a world needs when it is one part of a larger one: copies that queries pass over, indexes
// that are in use elsewhere, positions in bulk, and events of types known only at run time.

#include <optional>

#include <weft/detail/index/keys.hpp>

#include "doors/view.hpp"

namespace weft::detail {

/// From now on, queries and joins pass over the tag's holders unless they name it. Indexes still
/// find them. The tag must have no holder yet.
void hide_from_queries(World& world, ColumnView tag);

// None of these three does anything to an index whose entity is alive in this world.

/// Keeps an index from being issued, by retiring it.
void withhold_index(World& world, std::uint32_t index);
/// Makes an index as it would be if this entity had just died here.
void release_index(World& world, Entity last);
/// Erases the record of an index, so that it takes no memory and spawn_at() accepts any generation.
/// One of the world's own range must then be used or withheld at once.
void forget_index(World& world, std::uint32_t index);

/// Calls `visit(Slot, const double* at)` for each holder that is neither local nor has `unless`.
/// Coordinate `d` is `at[d * 64]`.
template <class Visit>
void for_each_point(WorldView world, ColumnView of, const KeyReader& reader, ColumnView unless,
                    Visit visit) {
    const State& state = state_of(world);
    const Column& column = *state.registry.find(of.id());
    const Column& passed = *state.registry.find(unless.id());
    double points[3 * 64] = {};
    for (const Page* page : state.slot_table.pages) {
        if (page->local) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) {
            const Word bits =
                column.word(page->number, w) & page->live[w] & ~passed.word(page->number, w);
            if (bits == 0) continue;
            const Slot first = page->number * page_slots + w * 64;
            reader.gather(reader, column, first, bits, points);
            for (const std::uint32_t bit : SetBits{bits}) visit(first + bit, points + bit);
        }
    }
}
/// Stores one holder's coordinates, and 0 for an axis that it lacks.
void read_point(WorldView world, ColumnView of, const KeyReader& reader, Slot slot, double* at);

/// Whether a source of the relation's pairs with this target passes `test(Slot)`.
template <class Test>
bool any_source(WorldView world, ColumnView relation, Slot target, Test test) {
    if (!relation.has_links()) return false;
    const State& state = state_of(world);
    return search_edges(state, *state.registry.find(relation.id()), Side::target, target,
                        [&](EdgeId id) { return test(state.edges[id].source()); }) != none;
}

/// As mirror_value(), but a symmetric pair gets its counterpart.
inline void set_value(World& world, const char* operation, Entity entity, Id id,
                      const Source& source) {
    put(Internals::storage(world), operation, entity, key_of(id), Put::set, source);
}

/// Makes a C++ type known to the world.
ColumnView declare_type(World& world, const TypeInfo& type);
/// False inside a system that has an Inbox or an Outbox, which point into the queues.
bool can_queue_events(WorldView world);
/// As weft::send(). Returns the event's number, as in PendingEvents, if some system will read it.
std::optional<std::uint64_t> queue_event(World& world, ColumnView type, const Source& source);

}  // namespace weft::detail
