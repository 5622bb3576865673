#include "mpi/copies.hpp"

namespace weft::detail::mpi {
namespace {

template <class Visit> void for_each_holder(ColumnView column, Visit visit) {
    for (Slot slot = column.next_holder(0); slot != none; slot = column.next_holder(slot + 1))
        visit(slot);
}

[[noreturn]] void refuse_meddling(Entity ghost, const char* deed) {
    mistake(ErrorCode::locked,
            "the ghost " + to_string(ghost) + " has been " + deed +
                ", which its owner would never know. Use Partition::send() to tell the owner.");
}

}  // namespace

int Copies::provider_of(Entity entity) const {
    const auto found = copies_.find(entity);
    return found != copies_.end() ? found->second.provider : nobody;
}

std::vector<ColumnView> Copies::relations() const {
    std::vector<ColumnView> linked = site_.view.columns();
    std::erase_if(linked, [](ColumnView column) { return !column.has_links(); });
    return linked;
}

template <class Test>
bool Copies::is_named(Entity entity, const std::vector<ColumnView>& relations, Test test) const {
    const WorldView world = site_.view;
    const auto counts = [&](Slot holder) {
        return !world.handle(holder).is_local() && test(holder);
    };
    for (const ColumnView relation : relations) {
        if (!relation.traits().transient && !relation.id().is_local() &&
            any_source(world, relation, world.slot(entity), counts))
            return true;
    }
    const ColumnView own = world.column(entity);
    if (!own) return false;
    for (Slot slot = own.next_holder(0); slot != none; slot = own.next_holder(slot + 1)) {
        if (counts(slot)) return true;
    }
    bool named = false;
    world.for_each_link(own, [&](const IdView& link) { named = named || counts(link.holder); });
    return named;
}

std::vector<Entity> Copies::list_needed() const {
    const std::vector<ColumnView> linked = relations();
    std::vector<Entity> needed;
    for_each_holder(site_.ghosts, [&](Slot slot) {
        const Entity entity = site_.view.handle(slot);
        if (is_named(entity, linked, [&](Slot holder) { return !site_.ghosts.has(holder); }))
            needed.push_back(entity);
    });
    std::ranges::sort(needed);
    return needed;
}

void Copies::require_untouched() {
    IdList ids{site_.view};
    std::size_t found = 0;
    for_each_holder(site_.ghosts, [&](Slot slot) {
        const Entity entity = site_.view.handle(slot);
        const auto copy = copies_.find(entity);
        if (copy == copies_.end()) {
            mistake(ErrorCode::invalid_id,
                    "entity " + to_string(entity) +
                        " has been given weft::Ghost, or copied from a ghost. Remove that tag: "
                        "only a Partition may give it.");
        }
        ++found;
        if (!copy->second.is_sealed) return;
        // It loses a pair whenever that pair's target dies.
        const auto [hash, links] = site_.fingerprint(ids, slot);
        if (hash != copy->second.fingerprint.first || links > copy->second.fingerprint.second)
            refuse_meddling(entity, "changed");
    });
    if (found == copies_.size()) return;
    for (const auto& entry : copies_) {
        if (!site_.world.has<Ghost>(entry.first))
            refuse_meddling(entry.first, "destroyed or cleared");
    }
}

void Copies::require_no_adoptions() const {
    if (!site_.view.child_of().has_links()) return;
    for_each_holder(site_.ghosts, [&](Slot parent) {
        site_.view.for_each_child(parent, [&](Slot slot) {
            const Entity child = site_.view.handle(slot);
            if (!site_.owns_alone(child) || site_.root_of(parent) == none) return;
            mistake(ErrorCode::locked,
                    "entity " + to_string(child) + " has been made a child of the ghost " +
                        to_string(site_.view.handle(parent)) +
                        ". A tree has one owner: link the two only while one rank owns both.");
        });
    });
}

std::uint64_t Copies::imbalance(ColumnView symmetric) const {
    std::uint64_t sum = 0;
    for_each_holder(site_.ghosts, [&](Slot slot) {
        const Entity theirs = site_.view.handle(slot);
        for (const Entity ours : site_.world.sources(theirs, symmetric.id())) {
            if (!site_.owns_alone(ours)) continue;
            sum += mix(mix(ours.bits()) + theirs.bits()) - mix(mix(theirs.bits()) + ours.bits());
        }
    });
    return sum;
}

void Copies::recover() {
    std::erase_if(copies_, [&](const auto& entry) { return !site_.world.has<Ghost>(entry.first); });
    for_each_holder(site_.ghosts, [&](Slot slot) { copies_[site_.view.handle(slot)] = {}; });
}

void Copies::forget_providers() {
    for (auto& entry : copies_) entry.second.provider = nobody;
}

void Copies::open(Entity entity, const std::function<void()>& spawn) {
    const Entity last = site_.view.last_handle(entity.index());
    if (site_.owns(last)) {
        mistake(ErrorCode::index_in_use,
                "entity " + to_string(entity) + " has come from another rank, but " +
                    to_string(last) +
                    " has its index here. Leave the choice of handles to spawn().");
    }
    if (site_.view.alive(last) && last != entity) destroy(last, relations(), false);
    if (site_.view.alive(entity)) return;
    Finally undo{[&] { homes_.vacate(entity); }};
    forget_index(site_.world, entity.index());
    spawn();
    undo.dismiss();
    copies_[entity] = {};
}

bool Copies::ensure(Entity entity) {
    if (site_.view.alive(entity) || is_component_id(entity)) return true;
    const Entity last = site_.view.last_handle(entity.index());
    const bool is_superseded = site_.view.alive(last) && last.generation() > entity.generation();
    if (is_superseded || homes_.knows_dead(entity) || site_.is_common(entity)) return false;
    open(entity, [&] { site_.world.spawn_at(entity, Ghost{}); });
    return true;
}

void Copies::provide(Entity entity, int provider) { copies_[entity] = {provider}; }

void Copies::withdraw(Entity entity, int provider) {
    const auto found = copies_.find(entity);
    if (found != copies_.end() && found->second.provider == provider)
        found->second.provider = nobody;
}

void Copies::demote(Entity entity) {
    site_.world.add<Ghost>(entity);
    copies_[entity] = {};
}

void Copies::promote(Entity entity) {
    copies_.erase(entity);
    if (site_.world.has<Ghost>(entity)) site_.world.remove<Ghost>(entity);
}

void Copies::bury(Entity entity) {
    if (site_.world.has<Ghost>(entity)) destroy(entity, relations(), true);
}

// No cascade may take another copy, whose fate is its owner's to tell.
void Copies::destroy(Entity entity, const std::vector<ColumnView>& relations, bool cascades) {
    World& world = site_.world;
    for (const ColumnView relation : relations) {
        if (!relation.has_links() || relation.traits().on_target_destroyed != Cleanup::destroy)
            continue;
        for (const Entity source : world.sources(entity, relation.id())) {
            if (is_simulated(source) && (!cascades || !site_.owns(source)))
                world.remove(source, pair(relation.id(), entity));
        }
    }
    const Finally after{[&] {
        if (world.alive(entity)) return;
        copies_.erase(entity);
        homes_.vacate(entity);
    }};
    if (world.alive(entity)) world.destroy(entity);
}

void Copies::tidy(const std::function<void(Entity)>& empty) {
    const std::vector<ColumnView> linked = relations();
    const auto is_kept = [&](Entity entity) {
        return site_.view.alive(entity) && is_named(entity, linked, [](Slot) { return true; });
    };
    std::vector<Entity> loose;
    for (const auto& [entity, copy] : copies_) {
        if (copy.provider == nobody) loose.push_back(entity);
    }
    // In order, as the slots that they free decide where others go.
    std::ranges::sort(loose);
    // What only these named goes with them.
    for (int pass = 0; pass < 2; ++pass) {
        std::erase_if(loose, [&](Entity entity) {
            if (is_kept(entity)) return false;
            destroy(entity, linked, false);
            return true;
        });
        for (const Entity entity : loose) {
            if (copies_[entity].is_stub) continue;
            empty(entity);
            copies_[entity] = {.is_stub = true};
        }
    }
    IdList ids{site_.view};
    for (auto& [entity, copy] : copies_) {
        if (copy.is_sealed || !site_.view.alive(entity)) continue;
        copy.fingerprint = site_.fingerprint(ids, site_.view.slot(entity));
        copy.is_sealed = true;
    }
    if (copies_.bucket_count() > 8 * copies_.size() + 1024) copies_.rehash(0);
}

}  // namespace weft::detail::mpi
