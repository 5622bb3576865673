// Makes living prefabs like staged ones. They keep their handles, so their instances stay linked.

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>

#include <weft/detail/query/lookups.hpp>

#include "doors/builder_prefabs.hpp"
#include "mutation/spawn_scope.hpp"
#include "prefab/follower.hpp"
#include "prefab/nesting.hpp"

namespace weft::detail {

class PrefabReload::Work : NestingWalk {
public:
    Work(WorldBuilder& builder, State& living)
        : NestingWalk(living),
          builder_(builder),
          from_(state_of(builder.staged())),
          to_(living),
          held_(living.heap) {}

    std::string plan() {
        const std::string problem = match();
        return problem.empty() ? find_loop() : problem;
    }

    void apply() {
        Call{to_, "reload_prefabs", nullptr, {}}.require_unlocked();
        plan_propagation(to_, "reload_prefabs", tops_);
        if (from_.registry.instance_of != nullptr) LinkColumns::declare(to_);
        for (const Entity staged : order_) {
            if (!living_of(staged)) thrown_.run([&] { create(staged); });
        }
        for (const Entity staged : order_) thrown_.run([&] { update(staged); });
        for (const Entity gone : leaving_) {
            if (is_present(to_, gone)) thrown_.run([&] { destroy(to_, gone); });
        }
        thrown_.run([&] { propagate_from(to_, "reload_prefabs", tops_); });
        thrown_.rethrow();
    }

    std::size_t ignored = 0;

private:
    /// Null for a staged entity that has no counterpart.
    [[nodiscard]] Entity living_of(Entity staged) const {
        if (is_component_id(staged)) return staged;
        if (const Entity stood_for = builder_.stands_for(staged)) return stood_for;
        const auto found = living_.find(staged);
        return found != living_.end() ? found->second : Entity{};
    }

    [[nodiscard]] static std::string name_of(const State& state, Slot slot) {
        const std::string* name = name_at(state, slot);
        return name != nullptr ? *name : std::string{};
    }

    // Empty if a name on the way is missing.
    [[nodiscard]] std::string path_of_staged(Slot slot) const {
        std::string path;
        for (; slot != none; slot = parent_of(from_, slot)) {
            const Entity living = builder_.stands_for(from_.handle(slot));
            const std::string name = living ? path_of(to_, living) : name_of(from_, slot);
            if (name.empty()) return {};
            path.insert(0, path.empty() ? name : name + "/");
            if (living) break;
        }
        return path;
    }

    std::string match() {
        std::vector<std::pair<Entity, Slot>> tops;
        builder_.staged().for_each_entity([&](Slot slot, Entity staged) {
            if (!builder_.stands_for(staged) && is_top(slot)) tops.emplace_back(staged, slot);
            if (!builder_.stands_for(staged)) ++ignored;
        });
        std::sort(tops.begin(), tops.end());
        std::unordered_set<std::string> paths;
        for (const auto& [staged, slot] : tops) {
            const std::string path = path_of_staged(slot);
            if (path.empty())
                return "a prefab, or an entity above it, has no name, so there is no telling "
                       "which one of the world it is. Give it a \"name\"";
            const PathHolder holder = find_holder(WorldView{&to_}, path, true);
            if (!paths.insert(path).second || holder.several)
                return "several prefabs have the path '" + path + "'. Rename all but one";
            add_ancestors(slot);
            if (holder.entity) tops_.push_back(holder.entity);
            match_tree(staged, holder.entity);
        }
        ignored -= order_.size();
        match_others();
        return {};
    }

    [[nodiscard]] bool is_top(Slot slot) const {
        if (!from_.registry.prefab->has(slot)) return false;
        while ((slot = parent_of(from_, slot)) != none) {
            if (from_.registry.prefab->has(slot) && !builder_.stands_for(from_.handle(slot)))
                return false;
        }
        return true;
    }

    // The entities above a prefab are made if the world lacks them, and otherwise left alone.
    void add_ancestors(Slot slot) {
        const std::size_t first = order_.size();
        while ((slot = parent_of(from_, slot)) != none) {
            const Entity staged = from_.handle(slot);
            if (living_of(staged) || living_.contains(staged)) break;
            if ((living_[staged] = find_other(slot))) break;
            order_.push_back(staged);
        }
        std::reverse(order_.begin() + static_cast<std::ptrdiff_t>(first), order_.end());
    }

    [[nodiscard]] Entity find_other(Slot slot) const {
        const std::string path = path_of_staged(slot);
        const PathHolder holder =
            path.empty() ? PathHolder{} : find_holder(WorldView{&to_}, path, false);
        return holder.several ? Entity{} : holder.entity;
    }

    // A prefab may refer to the rest of its file, which then means the world's of the same path.
    void match_others() {
        const auto meet = [&](Entity staged) {
            const Slot slot = from_.entities.find(staged);
            if (slot != none && !living_of(staged) && !living_.contains(staged))
                living_[staged] = find_other(slot);
            return staged;
        };
        std::vector<BaseReference> references;
        for (const Entity staged : order_) {
            for (const Key& key : keys_of(from_, staged)) {
                meet(key.first);
                meet(key.target);
                const Column* home = value_column(from_, key);
                if (home == nullptr || home->type->shape == nullptr) continue;
                with_held_value(from_, staged, key, [&](const void* value) {
                    references.clear();
                    mark_of({home->type->shape, 0, 0, 0}, value, references);
                    for (const BaseReference& reference : references) meet(reference.to);
                });
            }
        }
    }

    // Children are matched by name, and those of one name or none by their order.
    void match_tree(Entity staged_top, Entity living_top) {
        std::size_t next = order_.size();
        order_.push_back(staged_top);
        living_[staged_top] = living_top;
        for (; next < order_.size(); ++next) {
            const Entity living = living_[order_[next]];
            if (living) staged_[living] = order_[next];
            std::map<std::string, std::deque<Entity>> unmatched;
            const auto children = [](const State& state, Entity parent, auto visit) {
                if (parent) WorldView{&state}.for_each_child(state.entities.find(parent), visit);
            };
            children(to_, living, [&](Slot child) {
                if (to_.handle(child).is_local() == living.is_local())
                    unmatched[name_of(to_, child)].push_back(to_.handle(child));
            });
            children(from_, order_[next], [&](Slot child) {
                std::deque<Entity>& namesakes = unmatched[name_of(from_, child)];
                order_.push_back(from_.handle(child));
                living_[order_.back()] = namesakes.empty() ? Entity{} : namesakes.front();
                if (!namesakes.empty()) namesakes.pop_front();
            });
            for (const auto& [name, rest] : unmatched)
                leaving_.insert(leaving_.end(), rest.begin(), rest.end());
        }
    }

    // What a living prefab will be built from, once it is like the file's.
    void list_sources(Entity prefab, std::vector<Entity>& sources) override {
        const auto staged = staged_.find(prefab);
        if (staged == staged_.end()) return NestingWalk::list_sources(prefab, sources);
        NestingWalk walk{from_};
        if (walk.from(staged->second)) return sources.push_back(prefab);
        walk.finished.pop_back();
        for (const Entity source : walk.finished) {
            if (const Entity living = living_of(source)) sources.push_back(living);
        }
    }

    std::string find_loop() {
        for (const Entity top : tops_) {
            if (const Entity looped = from(top))
                return "the prefab '" + path_of(to_, looped) +
                       "' would contain itself, through a linked instance. Break the loop";
        }
        return {};
    }

    std::vector<Key> keys_of(const State& state, Entity entity) {
        held_.clear();
        list_held_ids(state, state.entities.find(entity), held_);
        std::vector<Key> keys;
        for (const HeldId id : held_) keys.push_back(key_of(state, id));
        return keys;
    }

    // It is hidden from birth. What else it holds may refer to entities that are yet to be made.
    void create(Entity staged) {
        const Slot slot = from_.entities.find(staged);
        std::vector<Part> parts;
        if (from_.registry.prefab->has(slot)) parts.push_back({key_of(*to_.registry.prefab), {}});
        if (const Slot parent = parent_of(from_, slot); parent != none) {
            const Entity living = living_of(from_.handle(parent));
            if (!is_present(to_, living)) return;
            parts.push_back({key_of(*to_.registry.child_of).to(living), {}});
        }
        SpawnScope birth{to_};
        const Slot born = birth.add_entity(group_for(to_, parts));
        for (const Part& part : parts)
            birth.add({to_, "reload_prefabs", &part.key, {}}, born, part.source);
        birth.publish();
        living_[staged] = to_.handle(born);
        birth.announce();
    }

    void update(Entity staged) {
        const Entity living = living_of(staged);
        if (!is_present(to_, living)) return;
        if (const Column* own = from_.registry.find(staged))
            set_traits(to_, "reload_prefabs", living, own->traits);
        std::vector<Id> kept;
        for (const Key& key : keys_of(from_, staged)) {
            const Entity first = living_of(key.first);
            const Entity target = living_of(key.target);
            if (!to_.alive(first) || (key.pair && !to_.alive(target))) continue;
            kept.push_back(key.pair ? pair(first, target) : Id{first});
            thrown_.run([&] { update_id(staged, key, living, kept.back()); });
        }
        std::sort(kept.begin(), kept.end());
        if (!is_present(to_, living)) return;
        std::vector<Id> dropped;
        for (const Key& key : keys_of(to_, living)) {
            if (!std::binary_search(kept.begin(), kept.end(), key.id()) && could_be_in_file(key))
                dropped.push_back(key.id());
        }
        for (const Id id : dropped) {
            if (is_present(to_, living) && is_held(to_, living, resolve(to_, key_of(id))))
                thrown_.run([&] { remove(to_, living, key_of(id)); });
        }
    }

    // The program has added the others, and they stay. So does what outsiders have linked to it.
    [[nodiscard]] bool could_be_in_file(const Key& key) const {
        const auto is_loadable = [](const Column* column) {
            return column == nullptr ||
                   (!column->traits.transient &&
                    (column->role == Role::entity || column->type->shape != nullptr));
        };
        return !key.first.is_local() && !key.target.is_local() && is_loadable(key.column) &&
               is_loadable(value_column(to_, key)) &&
               (!key.pair || !key.column->traits.symmetric || staged_.contains(key.target));
    }

    // Field by field, so that members which files leave out keep their values.
    void update_id(Entity staged, const Key& from, Entity living, Id id) {
        if (!is_present(to_, living)) return;
        Key key = resolve(to_, key_of(id));
        const Column* home = value_column(to_, key);
        const auto map = [&](Entity entity) { return living_of(entity); };
        DraftValue value{to_};
        bool is_due = !is_held(to_, living, key);
        with_held_value(from_, staged, from, [&](const void* theirs) {
            if (home == nullptr) return;
            const TypeInfo& type = *home->type;
            DraftValue wanted{to_};
            redirect_handles(type.shape, (is_due ? value : wanted).make(type, theirs), map);
            if (is_due || type.shape == nullptr) return;
            with_held_value(to_, living, key, [&](const void* ours) {
                for_each_marked_field(type, nullptr, [&](const MarkedField& field) {
                    std::vector<BaseReference> before;
                    std::vector<BaseReference> after;
                    if (mark_of(field, ours, before) == mark_of(field, wanted.get(), after) &&
                        before == after)
                        return;
                    copy_field(type, field, is_due ? value.get() : value.make(type, ours),
                               wanted.get(), [](Entity entity) { return entity; });
                    is_due = true;
                });
            });
        });
        key.mirrored = !key.pair;
        if (is_due) put(to_, "reload_prefabs", living, key, Put::set, value.source());
    }

    WorldBuilder& builder_;
    const State& from_;
    State& to_;
    FirstException thrown_;
    Vector<HeldId> held_;
    /// The staged entities to bring over, each after its parent.
    std::vector<Entity> order_;
    std::map<Entity, Entity> living_;
    std::map<Entity, Entity> staged_;
    /// The living prefabs that the file has; and their parts that it has not.
    std::vector<Entity> tops_;
    std::vector<Entity> leaving_;
};

PrefabReload::PrefabReload(WorldBuilder& builder, World& target)
    : work_(std::make_unique<Work>(builder, state_of(Internals::storage(target)))) {}
PrefabReload::~PrefabReload() = default;
std::string PrefabReload::plan() { return work_->plan(); }
std::size_t PrefabReload::ignored() const { return work_->ignored; }
void PrefabReload::apply() { work_->apply(); }

}  // namespace weft::detail
