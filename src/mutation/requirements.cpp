#include "mutation/requirements.hpp"

#include <algorithm>

#include "mutation/insertion.hpp"
#include "mutation/listener.hpp"
#include "mutation/local_rules.hpp"

namespace weft::detail {
namespace {

Column& component_named(Storage& storage, const Call& call, Entity id) {
    if (!storage.alive(id)) call.fail_dead("id", id);
    Column* column = storage.registry.find(id);
    if (column == nullptr || column->role == Role::entity || column->type->only_pairs) {
        call.fail(ErrorCode::invalid_id,
                  " names " + spell(storage, key_of(id)) +
                      ", but requirements are between components, not entity tags or relations. "
                      "Use an on_add listener.");
    }
    return *column;
}

// The first part goes in last, so that a failure never follows a move from the caller's value.
Slot insert_all(State& state, const Call& call, Slot slot, Put mode, const Vector<Part>& parts) {
    std::size_t left = parts.size();
    Finally undo{[&] {
        const StructureLock lock{state};
        for (; left < parts.size(); ++left) {
            ChangeScope held{state, OpenChange::Kind::reading, parts[left].key.column, slot};
            erase_in_scope(state, held);
        }
    }};
    for (; left != 0; --left) {
        const Part& part = parts[left - 1];
        slot = place_for(state, call.entity, slot, *part.key.column, left == 1 ? mode : Put::add);
        // No one has heard of the earlier values yet, so a constructor must not act on them.
        const StructureLock lock{state};
        insert_value(call, *part.key.column, slot, part.source);
    }
    undo.dismiss();
    return slot;
}

}  // namespace

bool add_required_parts(const State& state, Vector<Part>& parts, Slot holder) {
    const std::size_t given = parts.size();
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Key& key = parts[i].key;
        if (key.column == nullptr || !has_requirements(*key.column) || key.pair || key.mirrored)
            continue;
        for (Column* required : key.column->observers->required) {
            const auto is_required = [&](const Part& part) {
                return !part.key.pair && part.key.column == required;
            };
            if (required->retired || is_being_destroyed(state, required->id) ||
                (holder != none && required->has(holder)) ||
                std::any_of(parts.begin(), parts.end(), is_required))
                continue;
            parts.push_back({resolve(state, key_of(required->id)), {}});
        }
    }
    return parts.size() != given;
}

void put_with_required(State& state, const Call& call, Slot slot, Put mode, const Source& source) {
    const Borrowed<Vector<Part>> parts{state.part_lists, state.heap};
    const Borrowed<SpawnLists> lists{state.births, state.heap};
    parts->push_back({*call.key, source});
    add_required_parts(state, *parts, slot);
    if (has_local_tag({parts->data(), parts->size()})) refuse_to_add_local(call);
    Vector<OpenChange>& holds = lists->holds;
    holds.reserve(parts->size());
    slot = insert_all(state, call, slot, mode, *parts);

    // Everything is held first: one listener may remove what the next is yet to hear of.
    const UserCodeScope busy{state};
    for (const Part& part : *parts) {
        record_event(*part.key.column, Event::add, slot);
        holds.push_reserved({});
        open_change(state, holds.back(), OpenChange::Kind::reading, part.key.column, slot, none);
    }
    FirstException thrown;
    for (const OpenChange& held : holds) after_change(state, *held.column, slot, {}, thrown);
    for (OpenChange& held : holds) deliver(state, held, Event::add, thrown);
    for (std::size_t i = holds.size(); i-- > 0;) close_change(state, holds[i]);
    thrown.rethrow();
}

void add_requirement(Storage& storage, Entity id, Entity required) {
    const Key key = key_of(required);
    const Call call{storage, "require", &key, {}};
    Column& column = component_named(storage, call, id);
    Column& other = component_named(storage, call, required);
    call.require_unlocked();
    if (!other.is_tag()) require_usable(storage, *other.type, {}, false);
    Vector<Column*>& listed = column.open_observers().required;
    if (std::find(listed.begin(), listed.end(), &other) == listed.end()) listed.push_back(&other);
    column.refresh_hooks();
}

}  // namespace weft::detail
