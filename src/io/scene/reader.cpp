#include "io/handles.hpp"
#include "io/scene/instance.hpp"
#include "io/scene/scene.hpp"
#include "io/scene/tree.hpp"
#include "io/type_list.hpp"
#include "io/value/json.hpp"

namespace weft::detail::io {
namespace {

using Index = SceneTree::Index;

/// What the strings and vectors that the JSON gives a value will hold. It checks nothing.
std::uint64_t given_bytes(Json json, const Shape& shape) {
    if (shape.trivial) return 0;
    if (json.is(JsonKind::string)) return json.string().size();
    std::uint64_t bytes = shape.kind == ShapeKind::vector ? json.size() * shape.element->size : 0;
    for (const Json part : json) {
        const ShapeField* field = find_field(shape, part.key());
        const Shape* inner = is_list(shape.kind) ? shape.element
                             : field != nullptr  ? field->shape
                                                 : nullptr;
        if (inner != nullptr) bytes += given_bytes(part, *inner);
    }
    return bytes;
}

class SceneReader {
public:
    SceneReader(Json root, State& scratch, Reading& reading)
        : root_(root),
          state_(scratch),
          reading_(reading),
          builder_(scratch, reading),
          tree_(check_scene(root), reading, [this](Json entity) { return weigh(entity); }),
          values_(reading, [this](Json json) { return read_reference(json); }) {}

    void read() {
        create_entities();
        link_hierarchy();
        for (const SceneTree::Step& step : tree_.steps) fill(step);
        current_ = none;
        for (const Json json :
             optional_member(root_, "resources", JsonKind::object, "an object of resources")) {
            Column* column = find_type(json, json.key());
            if (!is_kept(json, column)) continue;
            if (column->resource != nullptr)
                json.reject("the resource is given twice, under two names.");
            Filler filler{column,
                          [&](void* value) { read_value(json, json.key(), column, value); }};
            builder_.add_resource(*column, filler.source());
        }
        builder_.finish();
    }

private:
    /// Null if the world has no described component of that name.
    [[nodiscard]] Column* known_type(std::string_view name) const {
        Column* column = state_.registry.find(reading_.current_type(name));
        return column != nullptr && column->type->shape != nullptr ? column : nullptr;
    }

    [[nodiscard]] std::uint64_t weigh(Json entity) const {
        std::uint64_t bytes = optional_member(entity, "pairs").size() * sizeof(Edge);
        for (const Json json : optional_member(entity, "components")) {
            if (const Column* column = known_type(json.key()))
                bytes += column->type->size + given_bytes(json, *column->type->shape);
        }
        return bytes;
    }

    /// Null if the component is unknown and the options let that pass.
    Column* find_type(Json json, std::string_view name) {
        if (Column* column = known_type(name)) return column;
        const std::string_view current = reading_.current_type(name);
        if (state_.registry.find(current) != nullptr)
            json.reject("the component " + quote(current) +
                        " has no described fields. Give it WEFT_FIELDS.");
        values_.unknown(json, current, "the " + reading_.unknown_type(name),
                        [&] { return type_names(state_); });
        return nullptr;
    }

    /// False for null, and for a transient id, which would be dropped on the way into the world.
    bool is_kept(Json json, const Column* column) {
        if (column == nullptr || !column->traits.transient) return column != nullptr;
        values_.unknown(
            json, {},
            quote(spell(state_, key_of(column->id))) + " is transient, and so is never loaded",
            [] { return std::vector<std::string_view>{}; });
        return false;
    }

    [[nodiscard]] Entity entity_at(Index node) const {
        return slots_[node] != none ? state_.handle(slots_[node]) : Entity{};
    }

    /// Null for what has been reported as unknown.
    Entity read_reference(Json json) {
        if (!json.is(JsonKind::object)) return entity_at(tree_.resolve(json, current_));
        check_keys(json, "a reference", {"component", "dead"});
        if (json.size() != 1) json.reject(R"(expected one key: "component" or "dead".)");
        if (const Json dead = json.find("dead")) {
            const Entity entity = read_handle(dead);
            if (state_.alive(entity) || (is_component_id(entity) && entity != any)) {
                dead.reject("the handle is not that of a dead entity. Write null, or a name.");
            }
            return entity;
        }
        const Json name = *json.begin();
        name.expect(JsonKind::string, "a component's name");
        const Column* column = find_type(name, name.string());
        return column != nullptr ? column->id : Entity{};
    }

    /// A tag, a relation or a target: a living entity or a component, whichever has the name.
    Entity read_id(Json json, bool prefer_component) {
        if (!json.is(JsonKind::string)) {
            const Entity entity = read_reference(json);
            if (entity && !state_.alive(entity)) json.reject("expected a living entity.");
            return entity;
        }
        const std::string_view name = json.string();
        const Column* column = name.starts_with('#') ? nullptr : known_type(name);
        if (column != nullptr && prefer_component) return column->id;
        if (const Index node = tree_.find(json, current_); node != none) return entity_at(node);
        if (column != nullptr) return column->id;
        if (!prefer_component || name.starts_with('#')) return read_reference(json);
        if (state_.registry.find(name) != nullptr || reading_.current_type(name) != name) {
            find_type(json, name);
            return {};
        }
        values_.unknown(
            json, name,
            "no component or entity is named " + quote(name) + reading_.alias_advice(name), [&] {
                std::vector<std::string_view> names = tree_.some_names();
                for (const std::string_view type : type_names(state_)) names.push_back(type);
                return names;
            });
        return {};
    }

    void read_value(Json json, std::string_view saved_name, const Column* home, void* value) {
        if (!json) return;
        if (home == nullptr) {
            if (!json.is(JsonKind::object) || json.size() != 0)
                json.reject("the pair is a tag, and takes no value.");
        } else if (value != nullptr) {
            values_.read_component(json, saved_name, *home->type->shape, value);
        } else {
            // An empty type has no fields to write to, but its JSON is checked all the same.
            const Shape empty{ShapeKind::record, home->type->label()};
            values_.read(json, empty, nullptr);
        }
    }

    /// Entities with the same data components are born side by side, as by spawn().
    std::vector<Group*> choose_groups() {
        std::vector<Group*> groups(tree_.nodes.size());
        std::vector<Column*> columns;
        for (const SceneTree::Step& step : tree_.steps) {
            for (const auto& [original, copy] : step.copies) groups[copy] = groups[original];
            const SceneTree::Node& node = tree_.nodes[step.node];
            columns.clear();
            if (const Group* inherited = groups[step.node])
                columns.assign(inherited->columns.begin(), inherited->columns.end());
            std::erase(columns, state_.registry.name);
            if (!node.name.empty()) columns.push_back(state_.registry.name);
            for (const Json json : optional_member(node.json, "components", JsonKind::object,
                                                   "an object of components")) {
                Column* column = known_type(json.key());
                if (column != nullptr && column->is_paged()) columns.push_back(column);
            }
            std::ranges::sort(columns);
            columns.erase(std::unique(columns.begin(), columns.end()), columns.end());
            groups[step.node] = &state_.slot_table.data_group(columns);
            builder_.account();
        }
        return groups;
    }

    void create_entities() {
        const std::vector<Group*> groups = choose_groups();
        std::unordered_map<Group*, std::size_t> members;
        for (Group* group : groups) ++members[group];
        const auto stands_for_type = [&](Index node) {
            return tree_.nodes[node].json.find("component");
        };

        slots_.assign(groups.size(), none);
        std::vector<std::pair<Entity, Slot>> chosen;
        std::size_t others = 0;
        for (Index node = 0; node < groups.size(); ++node) {
            if (stands_for_type(node)) continue;
            state_.slot_table.expect(*groups[node], std::exchange(members[groups[node]], 0));
            slots_[node] = state_.slot_table.take(*groups[node]);
            if (const Entity id = tree_.nodes[node].id) {
                chosen.emplace_back(id, slots_[node]);
            } else {
                ++others;
            }
        }
        const Handles handles = read_handles(root_, state_.entities, reading_);
        install_handles(state_, handles, chosen);
        for (const auto& [entity, slot] : chosen) builder_.settle(entity, slot);
        require_indexes(handles, chosen, others);

        for (Index node = 0; node < groups.size(); ++node) {
            if (const Json name = stands_for_type(node)) {
                name.expect(JsonKind::string, "a component's name");
                if (const Column* column = find_type(name, name.string()))
                    slots_[node] = slot_for(state_, column->id);
            } else if (!tree_.nodes[node].id) {
                builder_.settle(state_.entities.issue(slots_[node]), slots_[node]);
            }
        }
        for (const Column* column : state_.registry.columns) {
            if (column->role == Role::defined && !column->retired) slot_for(state_, column->id);
        }
    }

    void require_indexes(const Handles& handles, const std::vector<std::pair<Entity, Slot>>& chosen,
                         std::size_t wanted) const {
        const auto inside = [&](Entity entity) {
            return entity.index() >= handles.first_index && entity.index() < handles.end_index;
        };
        const auto used = std::ranges::count_if(handles.free, inside) +
                          std::ranges::count_if(handles.unlisted, inside) +
                          std::ranges::count_if(chosen, inside, &std::pair<Entity, Slot>::first);
        const std::size_t room = handles.end_index - handles.first_index -
                                 static_cast<std::size_t>(used) + state_.entities.free_count;
        if (wanted <= room) return;
        refuse(std::to_string(wanted) +
               " of its entities need a handle, but the id range has room for " +
               std::to_string(room) + ". Widen it.");
    }

    void link_hierarchy() {
        for (Index node = 0; node < slots_.size(); ++node) {
            if (slots_[node] == none) continue;
            for (const Index child : tree_.nodes[node].children) {
                builder_.add_link(*state_.registry.child_of, slots_[child], slots_[node], {});
            }
            if (const Json traits = optional_member(tree_.nodes[node].json, "traits")) {
                state_.registry.set_traits(state_.registry.open(entity_at(node)),
                                           read_traits(traits));
            }
        }
    }

    void fill(const SceneTree::Step& step) {
        current_ = step.node;
        const Json json = tree_.nodes[current_].json;
        const Slot slot = slots_[current_];
        std::vector<std::pair<Slot, Slot>> copies;
        for (const auto& [original, copy] : step.copies) {
            if (slots_[original] != none && slots_[copy] != none)
                copies.emplace_back(slots_[original], slots_[copy]);
        }
        if (!copies.empty()) copy_prefab(builder_, reading_, copies);
        if (slot == none) return;

        if (const Json name = optional_member(json, "name")) {
            reading_.charge(name.string().size(), 1);
            put(name, *state_.registry.name, [&](void* value) {
                // Only a tag gives null, but an optimising GCC cannot tell that Name is none.
                if (value != nullptr) static_cast<Name*>(value)->value = name.string();
            });
        }
        if (read_flag(json, "prefab")) put(json, *state_.registry.prefab, [](void*) {});
        for (const Json component : optional_member(json, "components")) {
            Column* column = find_type(component, component.key());
            if (!is_kept(component, column)) continue;
            put(component, *column,
                [&](void* value) { read_value(component, component.key(), column, value); });
        }
        for (const Json tag : optional_member(json, "tags", JsonKind::array, "a list of names")) {
            const Entity id = read_id(tag, true);
            if (id && is_kept(tag, &state_.registry.open(id)))
                put(tag, state_.registry.open(id), [](void*) {});
        }
        inherited_up_to_ = state_.edges.serial;
        for (const Json pair : optional_member(json, "pairs", JsonKind::array, "a list of pairs"))
            read_pair(pair, slot);
    }

    /// Adds an id to the current entity, or changes the value that it has from its prefab.
    template <class Fill> void put(Json json, Column& column, Fill fill) {
        const Slot slot = slots_[current_];
        if (!column.has(slot)) {
            Filler filler{&column, fill};
            builder_.add(column, slot, filler.source());
        } else if (given_to_[&column] == current_) {
            json.reject("the entity is given " + spell(state_, key_of(column.id)) +
                        " twice. Remove one.");
        } else if (column.layout == Layout::fields) {
            Block& block = *column.block(page_of(slot));
            WholeValue whole{block, offset_of(slot)};
            fill(whole.get());
            assign_in_block(block, offset_of(slot), {nullptr, nullptr, whole.get()});
        } else {
            fill(column.value(slot));
        }
        given_to_[&column] = current_;
    }

    void read_pair(Json json, Slot slot) {
        check_keys(json, "a pair", {"relation", "target", "value"});
        if (!json.find("relation") || !json.find("target"))
            json.reject(R"(a pair needs a "relation" and a "target".)");
        const Entity id = read_id(json.find("relation"), true);
        const Entity target = read_id(json.find("target"), false);
        if (!id || !target) return;
        Column& relation = state_.registry.open(id);
        const Slot to = slot_for(state_, target);
        const Column* home = home_of(state_, relation, target);
        if (!is_kept(json, &relation) || (home != nullptr && !is_kept(json, home))) return;
        const Json value = optional_member(json, "value");
        const auto fill = [&](void* memory) { read_value(value, {}, home, memory); };

        // A pair from the prefab gives way to the entity's own.
        const auto inherited = [&](EdgeId edge) {
            return edge != none && state_.edges[edge].serial <= inherited_up_to_ &&
                   &relation != state_.registry.child_of;
        };
        if (const EdgeId same = find_edge(relation, slot, to); inherited(same))
            return fill(state_.edges.value(same));
        if (const EdgeId other = first_edge(relation, Side::source, slot);
            relation.traits.exclusive && inherited(other)) {
            drop_link(state_, relation, other);
        }
        if (const std::string obstacle = builder_.obstacle(relation, slot, to); !obstacle.empty())
            json.reject(obstacle + ".");
        Filler filler{home, fill};
        builder_.add_link(relation, slot, to, filler.source());
    }

    Json root_;
    State& state_;
    Reading& reading_;
    Builder builder_;
    SceneTree tree_;
    ValueReader values_;
    /// For each node; `none` for a component that the program lacks.
    std::vector<Slot> slots_;
    /// The node from which names are looked up.
    Index current_ = none;
    /// For each id, the last node whose own JSON gave it.
    std::unordered_map<const Column*, std::optional<Index>> given_to_;
    std::uint64_t inherited_up_to_ = 0;
};

}  // namespace

void read_scene(Bytes input, State& scratch, Reading& reading) {
    const JsonDocument document{input, reading};
    SceneReader{document.root(), scratch, reading}.read();
}

}  // namespace weft::detail::io
