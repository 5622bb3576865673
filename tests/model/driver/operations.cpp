#include "operations.hpp"

#include <array>

namespace weft::model {
namespace {

struct Entry {
    Operation operation;
    std::size_t weight;
    Place place = Place::anywhere;
};

// The weights add up to at most 256, so that one byte of a step picks the operation.
constexpr std::array entries{
    Entry{spawn_one, 18},
    Entry{spawn_many, 8},
    Entry{spawn_chosen, 2},
    Entry{instantiate, 4},
    Entry{destroy_one, 12},
    Entry{move_id_range, 1, Place::between_calls},
    Entry{compact, 5},
    Entry{change_kind, 1, Place::between_calls},
    Entry{add_id, 17},
    Entry{set_value, 19},
    Entry{ensure_value, 2, Place::between_calls},
    Entry{change_while_hidden, 3, Place::outside_loops},
    Entry{clear_world, 1, Place::between_calls},
    Entry{write_value, 6},
    Entry{remove_id, 12},
    Entry{clear_entity, 2},
    Entry{change_batch, 10},
    Entry{remove_everywhere, 2},
    Entry{define_component, 2, Place::between_calls},
    Entry{change_traits, 5, Place::between_calls},
    Entry{starve, 8, Place::between_calls},
    Entry{loop_over_query, 9},
    Entry{loop_over_values, 7},
    Entry{loop_over_family, 4},
    Entry{loop_over_links, 4},
    Entry{increment_values, 2, Place::between_calls},
    Entry{make_reader, 4, Place::outside_loops},
    Entry{read_changes, 8, Place::outside_loops},
    Entry{connect_ear, 8},
    Entry{disconnect_ear, 2},
    Entry{make_lookout, 4, Place::between_calls},
    Entry{drop_lookout, 1},
    Entry{drain_lookout, 4, Place::between_calls},
    Entry{apply_commands, 7, Place::between_calls},
    Entry{merge_matches, 2, Place::between_calls},
    Entry{emplace_value, 3},
    Entry{grow_tree, 4},
    Entry{loop_over_targets, 2},
    Entry{change_resource, 2},
    Entry{reserve, 1},
    Entry{view_family, 2, Place::between_calls},
    Entry{view_spans, 2, Place::between_calls},
    Entry{view_chains, 2, Place::between_calls},
    Entry{switch_subtree, 2, Place::between_calls},
    Entry{reorder_children, 1, Place::outside_loops},
    Entry{view_stats, 1, Place::between_calls},
    Entry{increment_in_parallel, 2, Place::between_calls},
    Entry{step_exclusive_system, 2, Place::outside_loops},
    Entry{take_snapshot, 3, Place::outside_loops},
    Entry{restore_snapshot, 3, Place::outside_loops},
    Entry{restore_repeatedly, 1, Place::outside_loops},
    Entry{record_frame, 7, Place::outside_loops},
    Entry{rewind_frames, 4, Place::outside_loops},
};
static_assert([] {
    std::size_t total = 0;
    for (const Entry& entry : entries) total += entry.weight;
    return total <= 256;
}());

}  // namespace

Operation pick_operation(Choices& choices, Place place) {
    std::size_t total = 0;
    for (const Entry& entry : entries) total += entry.place <= place ? entry.weight : 0;
    std::size_t ticket = choices.below(total);
    for (const Entry& entry : entries) {
        if (entry.place > place) continue;
        if (ticket < entry.weight) return entry.operation;
        ticket -= entry.weight;
    }
    return entries[0].operation;
}

}  // namespace weft::model
