// Matches a frame's columns and groups with a world's, which keep their addresses.

#include "snapshot/restoration.hpp"

namespace weft::detail {

void Restoration::refuse_id(const SavedColumn& saved) const {
    state_.fail(ErrorCode::name_conflict,
                std::string{operation_} + "() needs the component " +
                    std::string{saved.type->label()} + " to have the id " + to_string(saved.id) +
                    ", as in the world that was captured, but this world has given out its ids "
                    "differently. Declare components in the same order in both, or in a Module.");
}

// Null if the id is another type's here.
Column* Restoration::bind_at_same_id(const SavedColumn& saved) {
    Registry& registry = state_.registry;
    Column* holder = registry.find(saved.id);
    IdBlock id{saved.id.index(), saved.id.index() + 1};
    if (saved.role == Role::type) {
        if (Column* known = registry.find(*saved.type)) return known;
        return holder == nullptr ? &registry.declare(*saved.type, &id) : nullptr;
    }
    const ComponentSpec spec = static_cast<const RuntimeShape*>(saved.type->origin)->spec();
    if (holder != nullptr) {
        if (holder->role != Role::defined || Registry::spec_of(*holder) != spec) refuse_id(saved);
        return holder;
    }
    Column& column = registry.define(spec, &id);
    column.retired = true;
    return &column;
}

// A type may have another id here, unless the frame holds that id as an entity.
void Restoration::bind_foreign_columns() {
    for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
        if (frame_.columns[i].role != Role::entity)
            plan_.columns[i] = bind_at_same_id(frame_.columns[i]);
    }
    for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
        const SavedColumn& saved = frame_.columns[i];
        if (saved.role != Role::type) continue;
        if (plan_.columns[i] == nullptr) plan_.columns[i] = &state_.registry.declare(*saved.type);
        if (plan_.columns[i]->id == saved.id) continue;
        if (saved_slot(saved.id) != none) refuse_id(saved);
        renumbers_types_ = true;
    }
}

void Restoration::bind_columns() {
    Registry& registry = state_.registry;
    plan_.pinned_columns.reserve(registry.columns.size() + frame_.columns.size());
    plan_.columns.resize(frame_.columns.size(), nullptr);
    const auto hold = [&](Column& column) {
        ++column.pins;
        plan_.pinned_columns.push_reserved(&column);
    };
    for (Column* column : registry.columns) {
        if (column->role == Role::entity) hold(*column);
    }
    if (!own_) bind_foreign_columns();
    std::size_t cascading = 0;
    for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
        const SavedColumn& saved = frame_.columns[i];
        Column*& column = plan_.columns[i];
        if (column == nullptr) column = registry.find(saved.id);
        if (column == nullptr) hold(*(column = &registry.open(saved.id)));
        const bool cascades = saved.traits.on_target_destroyed != Cleanup::remove;
        if (cascades || saved.outgoing.count != 0 || saved.incoming.count != 0 ||
            saved.later_edges.size != 0)
            registry.open_pairs(*column);
        cascading += cascades ? 1 : 0;
    }
    registry.cascading.reserve(registry.cascading.size() + cascading);

    for (const Column* column : registry.columns) {
        const bool transient = column->id.is_local() ||
                               (own_ && column->role != Role::entity && is_transient(*column));
        plan_.bindings.push_back({nullptr, transient, 0});
    }
    for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
        const SavedColumn& saved = frame_.columns[i];
        plan_.bindings[plan_.columns[i]->position] = {&saved, own_ && saved.traits.transient, 0};
        has_transients_ |= saved.traits.transient;
    }
    for (const RestorePlan::Binding& binding : plan_.bindings) has_transients_ |= binding.transient;
    for (const Column* column : plan_.pinned_columns) {
        const Slot slot = saved_slot(column->id);
        if (slot != none) pin(*registry.marker, page_of(slot));
    }
}

void Restoration::bind_groups() {
    SlotTable& slot_table = state_.slot_table;
    const Borrowed<Vector<Column*>> key{state_.column_lists, state_.heap};
    for (const SavedGroup& saved : frame_.groups) {
        Group* group = nullptr;
        if (saved.kind >= Group::Kind::local_data) {
            // The frame has no page of it, so any group without members can stand in.
            group = &slot_table.transit();
        } else if (own_ || saved.kind > Group::Kind::pool) {
            group = slot_table.groups[plan_.groups.size()];
        } else if (saved.kind == Group::Kind::pool) {
            group = &slot_table.pool(frame_.name(saved.key));
        } else {
            key->clear();
            for (const Entity id : part_of(frame_.entity_lists, saved.key))
                key->push_back(&column_for(id));
            group = &slot_table.data_group({key->data(), key->size()});
        }
        plan_.groups.push_back(group);
    }
    plan_.counts.clear();
    plan_.counts.resize(frame_.groups.size());
    for (const std::uint32_t number : frame_.page_groups) {
        if (number < local_page) plan_.groups[number]->open.reserve(++plan_.counts[number]);
    }
}

bool Restoration::survives(const Column& column) const {
    if (column.role == Role::entity) return saved_slot(column.id) != none;
    if (const SavedColumn* saved = plan_.bindings[column.position].saved) return !saved->retired;
    // A definition made since is undone, so that a replay can make it again. A module is applied
    // only once, so its definitions stay.
    const bool undone =
        own_ && column.role == Role::defined && column.id.index() < Registry::first_module_index;
    return !column.retired && !undone;
}

void Restoration::commit_ids() noexcept {
    Registry& registry = state_.registry;
    for (std::size_t i = 0; i < plan_.bindings.size(); ++i) {
        Column& column = *registry.columns[i];
        if (column.id.is_local()) continue;
        const SavedColumn* saved = plan_.bindings[i].saved;
        Traits traits = saved != nullptr ? saved->traits : Traits{};
        if (column.role != Role::entity) {
            column.retired = !survives(column);
            if (saved == nullptr) continue;
            traits.transient |= column.traits.transient;
        }
        registry.set_traits(column, traits);
    }

    // Columns may outlast the frame's, for their audiences, so the marks are made anew.
    Column& marker = *registry.marker;
    for (auto page = marker.next_page(0); page != none; page = marker.next_page(page + 1)) {
        Block& block = *marker.block(page);
        for (std::uint32_t w = 0; w < page_words; ++w) block.clear_word(w, all_bits);
        marker.close_block(block);
    }
    for (const Column* column : plan_.pinned_columns) {
        const Slot slot = state_.entities.find(column->id);
        if (slot != none) marker.block(page_of(slot))->set(offset_of(slot));
    }
}

}  // namespace weft::detail
