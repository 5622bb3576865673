
#include "io/scene/instance.hpp"
#include "io/scene/scene.hpp"
#include "io/scene/timers.hpp"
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
    SceneReader(Json root, Loader& loader)
        : root_(root),
          loader_(loader),
          world_(loader.world),
          reading_(loader.reading),
          entities_(check_scene(root)),
          around_(root, loader),
          tree_(entities_, around_, reading_, [this](Json entity) { return weigh(entity); }),
          values_(reading_, [this](Json json) { return read_reference(json); }) {}

    void read() {
        read_timers(root_, loader_);
        create_entities();
        read_anchors(root_, loader_);
        link_hierarchy();
        for (const SceneTree::Step& step : tree_.steps) fill(step);
        current_ = none;
        for (const Json json :
             optional_member(root_, "resources", JsonKind::object, "an object of resources")) {
            const ColumnView column = find_type(json, json.key());
            if (!is_kept(json, column)) continue;
            if (column.resource() != nullptr)
                json.reject("the resource is given twice, under two names.");
            loader_.load_resource(
                column, [&](void* value) { read_value(json, json.key(), column, value); });
        }
    }

private:
    /// Null if the world has no described component of that name.
    [[nodiscard]] ColumnView known_type(std::string_view name) const {
        meet_link_type(world_, name);
        const ColumnView column = world_.column(reading_.current_type(name));
        return column.is_described() ? column : ColumnView{};
    }

    [[nodiscard]] std::uint64_t weigh(Json entity) const {
        std::uint64_t bytes = optional_member(entity, "pairs").size() * bytes_per_link;
        for (const Json json : optional_member(entity, "components")) {
            if (const ColumnView column = known_type(json.key()))
                bytes += column.type().size + given_bytes(json, *column.type().shape);
        }
        return bytes;
    }

    /// Null if the component is unknown and the options let that pass.
    ColumnView find_type(Json json, std::string_view name) {
        if (const ColumnView column = known_type(name)) return column;
        const std::string_view current = reading_.current_type(name);
        if (world_.column(current))
            json.reject("the component " + quote(current) +
                        " has no described fields. Give it WEFT_FIELDS.");
        values_.unknown(json, current, "the " + reading_.unknown_type(name),
                        [&] { return type_names(world_); });
        return {};
    }

    /// False for null, and for a transient id, which would be dropped on the way into the world.
    bool is_kept(Json json, ColumnView column) {
        if (!column || !column.traits().transient) return static_cast<bool>(column);
        values_.unknown(json, {},
                        quote(world_.spell(column.id())) + " is transient, and so is never loaded",
                        [] { return std::vector<std::string_view>{}; });
        return false;
    }

    [[nodiscard]] Entity entity_at(Index node) const {
        return slots_[node] != none ? world_.handle(slots_[node]) : Entity{};
    }

    /// An entity of the scene, or the stand-in for one of the world.
    Entity read_name(Json json) {
        if (const Index node = tree_.find(json, current_); node != none) return entity_at(node);
        if (const auto living = tree_.find_living(json)) return loader_.stand_in(*living);
        return entity_at(tree_.resolve(json, current_));
    }

    /// Null for what has been reported as unknown or missing.
    Entity read_reference(Json json) {
        if (!json.is(JsonKind::object)) return read_name(json);
        check_keys(json, "a reference", {"component", "dead"});
        if (json.size() != 1) json.reject(R"(expected one key: "component" or "dead".)");
        if (const Json dead = json.find("dead")) {
            const Entity entity = read_handle(dead);
            if (world_.alive(entity) || (!is_simulated(entity) && entity != any)) {
                dead.reject("the handle is not that of a dead entity. Write null, or a name.");
            }
            return entity;
        }
        const Json name = *json.begin();
        name.expect(JsonKind::string, "a component's name");
        const ColumnView column = find_type(name, name.string());
        return column ? column.id() : Entity{};
    }

    /// A tag, a relation or a target: a living entity or a component, whichever has the name.
    Entity read_id(Json json, bool prefer_component) {
        if (!json.is(JsonKind::string)) {
            const Entity entity = read_reference(json);
            if (entity && !world_.alive(entity)) json.reject("expected a living entity.");
            return entity;
        }
        const std::string_view name = json.string();
        const ColumnView column = name.starts_with('#') ? ColumnView{} : known_type(name);
        if (column && prefer_component) return column.id();
        if (const Index node = tree_.find(json, current_); node != none) return entity_at(node);
        if (column) return column.id();
        if (!prefer_component || name.starts_with('#')) return read_reference(json);
        if (world_.column(name) || reading_.current_type(name) != name) {
            find_type(json, name);
            return {};
        }
        if (const auto living = tree_.find_living(json)) return loader_.stand_in(*living);
        values_.unknown(
            json, name,
            "no component or entity is named " + quote(name) + reading_.alias_advice(name), [&] {
                std::vector<std::string_view> names = tree_.some_names();
                for (const std::string_view type : type_names(world_)) names.push_back(type);
                return names;
            });
        return {};
    }

    void read_value(Json json, std::string_view saved_name, ColumnView home, void* value) {
        if (!json) return;
        if (!home) {
            if (!json.is(JsonKind::object) || json.size() != 0)
                json.reject("the pair is a tag, and takes no value.");
        } else if (value != nullptr) {
            values_.read_component(json, saved_name, *home.value_shape(), value);
        } else {
            // An empty type has no fields to write to, but its JSON is checked all the same.
            const Shape empty{ShapeKind::record, home.name()};
            values_.read(json, empty, nullptr);
        }
    }

    /// Entities with the same data components are born side by side, as by spawn().
    std::vector<GroupView> choose_groups() {
        std::vector<GroupView> groups(tree_.nodes.size());
        std::vector<ColumnView> columns;
        for (const SceneTree::Step& step : tree_.steps) {
            const SceneTree::Node& node = tree_.nodes[step.node];
            for (const auto& [original, copy] : step.copies)
                groups[copy] = group_of_copy(groups[original], read_flag(node.json, "link"));
            columns.clear();
            if (const GroupView inherited = groups[step.node]) columns = inherited.columns();
            std::erase(columns, world_.names());
            if (!node.name.empty()) columns.push_back(world_.names());
            for (const Json json : optional_member(node.json, "components", JsonKind::object,
                                                   "an object of components"))
                columns.push_back(known_type(json.key()));
            groups[step.node] = loader_.group(columns);
            loader_.account();
        }
        return groups;
    }

    GroupView group_of_copy(GroupView original, bool linked) {
        if (!linked && !has_linked_) return original;
        has_linked_ = true;
        std::vector<ColumnView> columns = original ? original.columns() : std::vector<ColumnView>{};
        std::erase_if(columns, [&](ColumnView column) {
            return is_link(column) || (linked && is_shared(column));
        });
        if (linked) columns.push_back(link_component(loader_));
        return loader_.group(columns);
    }

    void create_entities() {
        const std::vector<GroupView> groups = choose_groups();
        std::unordered_map<std::uint32_t, std::size_t> members;
        for (const GroupView group : groups) ++members[group.number()];
        slots_.assign(groups.size(), none);
        for (Index node = 0; node < groups.size(); ++node) {
            if (tree_.nodes[node].json.find("component") || tree_.nodes[node].living) continue;
            const std::size_t expected = std::exchange(members[groups[node].number()], 0);
            slots_[node] = loader_.stage(groups[node], expected, tree_.nodes[node].id);
        }
        loader_.create(read_handles(root_, PlacementView{world_}.handles(), reading_));

        for (Index node = 0; node < groups.size(); ++node) {
            if (slots_[node] != none) continue;
            if (const Entity living = tree_.nodes[node].living) {
                slots_[node] = loader_.slot_of(loader_.stand_in(living));
                continue;
            }
            const Json name = tree_.nodes[node].json.find("component");
            name.expect(JsonKind::string, "a component's name");
            if (const ColumnView column = find_type(name, name.string()))
                slots_[node] = loader_.slot_of(column.id());
        }
    }

    void link_hierarchy() {
        for (Index node = 0; node < slots_.size(); ++node) {
            if (slots_[node] == none || tree_.nodes[node].is_original) continue;
            for (const Index child : tree_.nodes[node].children)
                loader_.load_link(world_.child_of(), slots_[child], slots_[node], {}, [](void*) {});
            if (const Json traits = optional_member(tree_.nodes[node].json, "traits"))
                loader_.set_traits(loader_.open(entity_at(node)), read_traits(traits));
        }
    }

    void fill(const SceneTree::Step& step) {
        current_ = step.node;
        const Json json = tree_.nodes[current_].json;
        const Slot slot = slots_[current_];
        if (tree_.nodes[current_].is_original) {
            const std::string problem = loader_.fill_stand_in(tree_.nodes[current_].living);
            if (!problem.empty()) refuse("it has an instance of a prefab whose " + problem + ".");
            return loader_.account();
        }
        if (!step.copies.empty()) make_instance(step);
        if (slot == none) return;

        if (const Json name = optional_member(json, "name")) {
            reading_.charge(name.string().size(), 1);
            put(name, world_.names(), [&](void* value) {
                // Only a tag gives null, but an optimising GCC cannot tell that Name is none.
                if (value != nullptr) static_cast<Name*>(value)->value = name.string();
            });
        }
        if (read_flag(json, "prefab")) put(json, world_.prefabs(), [](void*) {});
        for (const Json component : optional_member(json, "components")) {
            const ColumnView column = find_type(component, component.key());
            if (!is_kept(component, column)) continue;
            put(component, column,
                [&](void* value) { read_value(component, component.key(), column, value); });
        }
        for (const Json tag : optional_member(json, "tags", JsonKind::array, "a list of names")) {
            const Entity id = read_id(tag, true);
            if (id && is_kept(tag, loader_.open(id))) put(tag, loader_.open(id), [](void*) {});
        }
        inherited_up_to_ = world_.link_serial();
        for (const Json pair : optional_member(json, "pairs", JsonKind::array, "a list of pairs"))
            read_pair(pair, slot);
    }

    void make_instance(const SceneTree::Step& step) {
        const Json json = tree_.nodes[step.node].json;
        const Slot prefab = slots_[tree_.nodes[step.node].prefab];
        InstanceCopy instance{.nodes = {}, .linked = read_flag(json, "link")};
        if (instance.linked && (prefab == none || is_component_id(world_.handle(prefab))))
            json.find("link").reject("a component cannot be linked to. Name a prefab.");
        std::unordered_map<Index, std::size_t> position;
        for (const auto [original, copy, parent] : tree_.outline(step)) {
            position[copy] = instance.nodes.size();
            instance.nodes.push_back(
                {slots_[original], copy != none ? slots_[copy] : none, parent});
        }
        reading_.charge(instance.nodes.size(), 16);
        for (const auto& [original, copy] : step.copies) {
            if (slots_[original] != none) instance.order.push_back(position[copy]);
            current_ = copy;
            if (const Json part = tree_.nodes[copy].json) read_removed(part, instance);
        }
        current_ = step.node;
        copy_prefab(loader_, instance);
        if (!instance.linked) return;
        std::vector<Slot> orphans;
        for (const Index orphan : step.orphans) orphans.push_back(slots_[orphan]);
        link_copies(loader_, instance.nodes, orphans);
        loader_.account();
    }

    void read_removed(Json entity, InstanceCopy& instance) {
        for (const Json item : optional_member(entity, "remove", JsonKind::array,
                                               "a list of components, tags and pairs")) {
            if (!item.is(JsonKind::object) || !item.find("relation")) {
                instance.removed.emplace(slots_[current_], read_id(item, true));
                continue;
            }
            check_keys(item, "a pair to remove", {"relation", "target"});
            if (!item.find("target")) item.reject(R"(a pair needs a "relation" and a "target".)");
            const Entity relation = read_id(item.find("relation"), true);
            instance.removed.emplace(slots_[current_],
                                     pair(relation, read_id(item.find("target"), false)));
        }
    }

    /// Adds an id to the current entity, or changes the value that it has from its prefab.
    template <class Fill> void put(Json json, ColumnView column, Fill fill) {
        const Slot slot = slots_[current_];
        if (std::exchange(given_to_[column.id()], current_) == current_)
            json.reject("the entity is given " + world_.spell(column.id()) + " twice. Remove one.");
        column.has(slot) ? loader_.edit(plain_id(column, slot), fill)
                         : loader_.load(column, slot, fill);
    }

    void read_pair(Json json, Slot slot) {
        check_keys(json, "a pair", {"relation", "target", "value"});
        if (!json.find("relation") || !json.find("target"))
            json.reject(R"(a pair needs a "relation" and a "target".)");
        const Entity id = read_id(json.find("relation"), true);
        const Entity target = read_id(json.find("target"), false);
        if (!id || !target) return;
        const ColumnView relation = loader_.open(id);
        const Slot to = loader_.slot_of(target);
        const ColumnView home = world_.home(pair(id, target));
        if (!is_kept(json, relation) || (home && !is_kept(json, home))) return;
        const Json value = optional_member(json, "value");
        const auto fill = [&](void* memory) { read_value(value, {}, home, memory); };

        // A pair from the prefab gives way to the entity's own.
        const auto inherited = [&](const IdView& link) {
            return link && link.serial <= inherited_up_to_ && relation != world_.child_of();
        };
        if (const IdView same = world_.link(relation, slot, to); inherited(same))
            return loader_.edit(same, fill);
        if (const IdView other = world_.first_link(relation, slot);
            relation.traits().exclusive && inherited(other))
            loader_.remove_link(other);
        if (const std::string obstacle = loader_.obstacle(relation, slot, to); !obstacle.empty())
            json.reject(obstacle + ".");
        loader_.load_link(relation, slot, to, home, fill);
    }

    Json root_;
    Loader& loader_;
    WorldView world_;
    Reading& reading_;
    Json entities_;
    Surroundings around_;
    SceneTree tree_;
    ValueReader values_;
    /// For each node; `none` for a component that the program lacks.
    std::vector<Slot> slots_;
    /// The node from which names are looked up.
    Index current_ = none;
    /// For each id, the last node whose own JSON gave it.
    std::unordered_map<Entity, std::optional<Index>> given_to_;
    std::uint64_t inherited_up_to_ = 0;
    bool has_linked_ = false;
};

}  // namespace

void read_scene(Bytes input, Loader& loader) {
    const JsonDocument document{input, loader.reading};
    SceneReader{document.root(), loader}.read();
}

}  // namespace weft::detail::io
