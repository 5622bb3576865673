// Components, their traits, and the modules that declare them.

#include <algorithm>

#include "mutation/state.hpp"
#include "mutation/symmetry.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"
#include "storage/mistakes.hpp"

namespace weft::detail {
namespace {

constexpr std::uint32_t ids_per_module = 1024;
// The last block holds the wildcard.
constexpr std::uint32_t module_blocks = (none - Registry::first_module_index) / ids_per_module;

std::string name_of(const AppliedModule& module) {
    return {module.name.data(), module.name.size()};
}

IdBlock* ids_in_use(State& state) {
    return state.applying != nullptr ? &state.applying->ids : nullptr;
}

// Without folders, as each file may reach a header by another path.
std::string place_of(const ModuleOrigin& module) {
    const std::string_view file = module.file != nullptr ? module.file : "";
    return std::string{file.substr(file.find_last_of("/\\") + 1)} + ':' +
           std::to_string(module.line);
}

void refuse_namesake(const State& state, const AppliedModule& known, const ModuleOrigin& given) {
    if (known.declare == given.function || known.declare == nullptr || given.function == nullptr ||
        !(known.done || known.under_way))
        return;
    const std::string place{known.place.data(), known.place.size()};
    if (place == place_of(given)) return;
    state.fail(ErrorCode::name_conflict, "The modules at " + place + " and " + place_of(given) +
                                             " are both named \"" + name_of(known) +
                                             "\", so the second would never run. Rename one.");
}

// A module's ids follow from its name, so that they do not depend on what else a world has met.
AppliedModule& open_module(State& state, std::string_view name) {
    const auto first = static_cast<std::uint32_t>(Registry::first_module_index +
                                                  hash_text(name) % module_blocks * ids_per_module);
    for (AppliedModule* module : state.modules) {
        if (module->ids.end != first + ids_per_module) continue;
        if (name_of(*module) == name) return *module;
        state.fail(ErrorCode::name_conflict,
                   "The modules \"" + std::string{name} + "\" and \"" + name_of(*module) +
                       "\" would share their ids, which follow from their names. Rename one.");
    }
    state.modules.reserve(state.modules.size() + 1);
    AppliedModule made{state.heap};
    made.name.assign(name.data(), name.size());
    made.ids = {first, first + ids_per_module};
    made.uses.reserve(1);
    AppliedModule& module = *state.heap.make<AppliedModule>(std::move(made));
    module.uses.push_reserved(&module);
    state.modules.push_reserved(&module);
    return module;
}

// The watches of the relation hear of the entities that match, or cease to, through its chains.
void make_transitive(State& state, Column& relation, Traits traits) {
    prepare_walks(state);
    const bool watched = (relation.hooks & Hook::watched) != 0;
    if (watched) {
        for (WatchState* watch : relation.observers->watches) watch->open_chains(&relation);
    }
    state.registry.set_traits(relation, traits);
    state.changed();
    if (!watched || relation.outgoing == nullptr) return;
    for (WatchState* watch : relation.observers->watches) rebuild_chains(*watch);
    state.unsettled.merge(*relation.outgoing);
    state.has_unsettled = true;
    FirstException thrown;
    settle_watches(state, thrown);
    thrown.rethrow();
}

}  // namespace

Entity declare_component(Storage& storage, const TypeInfo& type) {
    State& state = state_of(storage);
    Column& column = state.registry.declare(type, ids_in_use(state));
    if (!column.declared) column.declared = true;
    const Entity id = column.id;
    const AppliedModule* module = state.applying;
    if (module == nullptr || id.index() < Registry::first_plain_index ||
        std::any_of(module->uses.begin(), module->uses.end(), [&](const AppliedModule* used) {
            return used->ids.end - 1 - id.index() < ids_per_module;
        })) {
        return id;
    }
    state.fail(ErrorCode::name_conflict,
               "The module \"" + name_of(*module) + "\" declares " + std::string{type.label()} +
                   ", which this world has given another id already. Apply the module before using "
                   "its types, and in it call component<T>() before a spawn or a query names T. If "
                   "another module declares the type, apply that one from this one.");
}

Entity define_component(Storage& storage, const ComponentSpec& spec) {
    State& state = state_of(storage);
    Call{state, "define", nullptr, {}}.require_unlocked();
    // A plugin's next build defines what the last one did.
    const Column* known = state.registry.in_plugin ? state.registry.find(spec.name) : nullptr;
    if (known != nullptr && known->role == Role::defined && Registry::spec_of(*known) == spec)
        return known->id;
    // A replay gets the id that the first run did.
    Column* undone = state.applying == nullptr ? state.registry.find_undone(spec) : nullptr;
    if (undone != nullptr) {
        state.registry.set_traits(*undone, {});
        if (undone->observers != nullptr) undone->observers->required.clear();
        undone->refresh_hooks();
    }
    Column& column = undone != nullptr ? *undone : state.registry.define(spec, ids_in_use(state));
    // Placed now, so that destroying it needs no memory.
    column.retired = true;
    place_component(state, column.id);
    column.retired = false;
    return column.id;
}

void apply_module(Storage& storage, std::string_view name, void (*declare)(void*), void* context,
                  const ModuleOrigin& given) {
    State& state = state_of(storage);
    AppliedModule& module = open_module(state, name);
    refuse_namesake(state, module, given);
    AppliedModule* outer = state.applying;
    if (!module.done && !module.under_way) {
        const std::string place = place_of(given);
        module.place.assign(place.data(), place.size());
        module.declare = given.function;
        state.applying = &module;
        module.under_way = true;
        const Finally restore{[&] {
            state.applying = outer;
            module.under_way = false;
        }};
        declare(context);
        module.done = true;
    }
    if (outer == nullptr || outer == &module) return;
    for (const AppliedModule* used : module.uses) {
        if (std::find(outer->uses.begin(), outer->uses.end(), used) == outer->uses.end())
            outer->uses.push_back(used);
    }
}

Traits traits_of(const Storage& storage, Entity id) {
    const Column* column = storage.registry.find(id);
    return column != nullptr ? column->traits : Traits{};
}

void set_traits(Storage& storage, const char* operation, Entity id, Traits traits) {
    const Key key = resolve(storage, key_of(id));
    const Call call{storage, operation, &key, {}};
    if (!storage.alive(id)) call.fail_dead("id", id);
    call.require_unlocked();
    Column& column = storage.registry.open(id);
    if (&column == storage.registry.child_of &&
        (traits.on_target_destroyed != Cleanup::destroy || traits.transient || traits.transitive ||
         traits.symmetric)) {
        call.fail(ErrorCode::invalid_id, " would change a builtin. Use a relation of your own.");
    }
    if (traits.exclusive && !column.later_edges.empty()) {
        const auto& entries = column.later_edges.entries();
        const auto lowest = std::min_element(entries.begin(), entries.end(),
                                             [](auto& a, auto& b) { return a.key < b.key; });
        call.fail(ErrorCode::invalid_argument,
                  " came while " +
                      to_string(storage.handle(static_cast<Slot>(lowest->key >> 32U))) +
                      " has several targets. Remove all but one, or make the relation exclusive "
                      "before using it.");
    }
    if (traits.symmetric && !column.traits.symmetric) require_symmetry(call, column);
    if (traits.transitive && !column.traits.transitive)
        return make_transitive(state_of(storage), column, traits);
    storage.registry.set_traits(column, traits);
}

}  // namespace weft::detail
