#pragma once

#include "choices.hpp"

namespace weft::model {

class Driver;

/// Picks its arguments, makes its calls and checks their results.
using Operation = void (*)(Driver&);

/// Where an operation may run; each place is also one of those before it.
enum class Place {
    anywhere,       ///< In listeners too.
    between_calls,  ///< In the body of a loop too, but in no listener.
    outside_loops,
};

Operation pick_operation(Choices& choices, Place place);

// entities.cpp
void spawn_one(Driver& driver);
void spawn_many(Driver& driver);
void spawn_chosen(Driver& driver);
void instantiate(Driver& driver);
void merge_matches(Driver& driver);
void destroy_one(Driver& driver);
void clear_world(Driver& driver);
void move_id_range(Driver& driver);
void compact(Driver& driver);

// locals.cpp
void change_kind(Driver& driver);

// changes.cpp
void add_id(Driver& driver);
void set_value(Driver& driver);
void emplace_value(Driver& driver);
void ensure_value(Driver& driver);
void grow_tree(Driver& driver);
void write_value(Driver& driver);
void remove_id(Driver& driver);
void clear_entity(Driver& driver);
void change_batch(Driver& driver);
void remove_everywhere(Driver& driver);
void define_component(Driver& driver);
void change_traits(Driver& driver);
void starve(Driver& driver);

// loops.cpp
void loop_over_query(Driver& driver);
void loop_over_values(Driver& driver);
void loop_over_family(Driver& driver);
void loop_over_targets(Driver& driver);
void loop_over_links(Driver& driver);
void increment_values(Driver& driver);
void make_reader(Driver& driver);
void read_changes(Driver& driver);
void change_while_hidden(Driver& driver);

// reactions.cpp
void connect_ear(Driver& driver);
void disconnect_ear(Driver& driver);
void make_lookout(Driver& driver);
void drop_lookout(Driver& driver);
void drain_lookout(Driver& driver);

// commands.cpp
void apply_commands(Driver& driver);

// resources.cpp
void change_resource(Driver& driver);
void reserve(Driver& driver);

// subtrees.cpp
void view_chains(Driver& driver);
void switch_subtree(Driver& driver);
void reorder_children(Driver& driver);

// views.cpp
void view_family(Driver& driver);
void view_spans(Driver& driver);
void view_stats(Driver& driver);

// systems.cpp
void increment_in_parallel(Driver& driver);
void step_exclusive_system(Driver& driver);

// snapshots.cpp
void take_snapshot(Driver& driver);
void restore_snapshot(Driver& driver);
void restore_repeatedly(Driver& driver);
void record_frame(Driver& driver);
void rewind_frames(Driver& driver);

}  // namespace weft::model
