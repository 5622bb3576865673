#include "io/delta/plan.hpp"

#include <set>

#include <weft/weft.hpp>

#include "io/loader.hpp"

namespace weft::detail::io {
namespace {

class DeltaReader {
public:
    explicit DeltaReader(Parser& parser) : parser_(parser), in_(parser.in), world_(parser.world) {}

    DeltaPlan read() {
        read_scope();
        const auto base = in_.fixed<std::uint64_t>();
        if (!holds_base(base)) {
            refuse(
                "it was made from another base than this replica holds: a delta was lost or "
                "repeated, or the replica changed something that is sent. Apply each delta once "
                "and in order, or start again from an empty world and an empty snapshot. Over a "
                "link that loses packets, use a weft::Feed.");
        }
        repeat([&] { read_destroyed(); });
        parser_.reading.expect_entities(ByteReader{in_}.count());
        repeat([&] { read_spawned(); });
        repeat([&] { read_holders(false); });
        repeat([&] { read_holders(true); });
        repeat([&] { read_unlinked(); });
        repeat([&] { read_linked(); });
        repeat([&] { plan_.removed_resources.push_back(read_resource_type().column); });
        repeat([&] {
            SavedType& type = read_resource_type();
            plan_.set_resources.push_back(with_value({{}, type.column.id(), &type, type.column}));
        });
        in_.expect_end();
        refuse_cycles();
        return std::move(plan_);
    }

private:
    [[nodiscard]] bool holds_base(std::uint64_t base) const {
        Contents replica{world_, scope_};
        const auto matches = [&] {
            return base == checksum_of(replica) || base == checksum_of(replica, Enums::by_number);
        };
        // A world has a state from the moment that it knows the type, and so before its first
        // delta.
        const auto is_state = [](ColumnView column) {
            return column.name().starts_with(states_prefix);
        };
        return matches() || (std::erase_if(replica.resources, is_state) != 0 && matches());
    }

    template <class Read> void repeat(Read read_one) {
        const std::size_t count = in_.count();
        parser_.reading.charge(count, 3 * sizeof(Change));
        for (std::size_t i = 0; i < count; ++i) read_one();
    }

    void read_scope() {
        scope_.first_index = in_.u32();
        scope_.end_index = in_.u32();
        if (!in_.flag()) return;
        std::vector<Entity> ids;
        repeat([&] {
            // A component that the replica lacks matters only once something holds it.
            const Entity id = in_.entity();
            const SavedType* type = parser_.type_of(id);
            if (type == nullptr || type->column) ids.push_back(parser_.translate(id));
        });
        std::ranges::sort(ids);
        scope_.ids = std::move(ids);
    }

    void read_destroyed() {
        const Entity entity = in_.entity();
        if (is_component_id(entity) || !scope_.has_entity(entity) || !world_.alive(entity) ||
            !destroyed_.insert(entity).second) {
            malformed("it destroys an entity that is not there");
        }
        plan_.destroyed.push_back(entity);
    }

    void read_spawned() {
        parser_.reading.charge_entities(1);
        const Entity entity = in_.entity();
        if (is_component_id(entity) || entity.generation() == 0 || !scope_.has_entity(entity) ||
            destroyed_.contains(entity) || !spawned_.try_emplace(entity.index(), entity).second) {
            malformed("it spawns an impossible handle");
        }
        const Entity last = world_.last_handle(entity.index());
        if (world_.alive(last) && !destroyed_.contains(last))
            malformed("it spawns at an index that is in use");
        const std::uint32_t most = world_.options().max_generation;
        if (last.generation() >= most || entity.generation() > most) {
            refuse("the replica cannot have the handle " + to_string(entity) +
                   ". Give it the sender's WorldOptions::max_generation.");
        }
        plan_.spawned.push_back(entity);
    }

    [[nodiscard]] bool is_spawned(Entity entity) const {
        const auto found = spawned_.find(entity.index());
        return found != spawned_.end() && found->second == entity;
    }

    Entity surviving(Entity entity) const {
        if (is_spawned(entity) || (world_.alive(entity) && !destroyed_.contains(entity)))
            return entity;
        refuse("it refers to entity " + to_string(entity) +
               ", which the replica does not have. Send that too.");
    }

    Entity read_subject() {
        const Entity entity = surviving(parser_.entity());
        if (!scope_.has_entity(entity)) malformed("it changes an entity outside its range");
        return entity;
    }

    std::pair<Entity, SavedType*> read_id() {
        const Entity saved = in_.entity();
        SavedType* type = parser_.type_of(saved);
        if (type != nullptr) parser_.accepts(*type);
        const Entity id = parser_.translate(saved);
        if (!id || id == any || !scope_.has_id(id))
            malformed("it changes an id that it does not cover");
        return {id, type};
    }

    SavedType& read_resource_type() {
        SavedType& type = parser_.type();
        parser_.accepts(type);
        if (!scope_.has_id(type.column.id())) malformed("it changes an impossible resource");
        return type;
    }

    /// Decodes the value that comes next, and throws it away.
    Change with_value(Change change) {
        change.value = in_.rest();
        const Shape* shape = change.home.value_shape();
        if (shape == nullptr) {
            parser_.value(in_, change.saved, change.home, nullptr);
            return change;
        }
        const TypeInfo& type = change.home.type();
        parser_.reading.charge(1, type.size);
        room_.resize(type.size + type.alignment);
        void* memory = room_.data();
        std::size_t space = room_.size();
        std::align(type.alignment, type.size, memory, space);
        Filler filler{change.home,
                      [&](void* value) { parser_.value(in_, change.saved, change.home, value); }};
        decltype(filler)::construct(memory, &filler);
        if (type.destroy != nullptr) type.destroy(type, memory);
        return change;
    }

    void read_holders(bool set) {
        const std::pair<Entity, SavedType*> id = read_id();
        const ColumnView column = world_.column(id.first);
        if (set && !given_.insert(surviving(id.first)).second) malformed("an id is listed twice");
        std::unordered_set<Entity> holders;
        repeat([&] {
            const Entity entity = read_subject();
            if (!holders.insert(entity).second) malformed("a holder is listed twice");
            if (set) {
                plan_.set.push_back(with_value({entity, id.first, id.second, column}));
            } else {
                plan_.removed.push_back({entity, id.first});
            }
        });
    }

    void read_unlinked() {
        const Entity relation = read_id().first;
        const Entity source = read_subject();
        const Entity target = parser_.entity();
        if (!world_.alive(target)) malformed("it removes a pair that is not there");
        plan_.removed.push_back({source, pair(relation, target)});
        unlinked_.emplace(relation, source, target);
    }

    /// The replica's present target under an exclusive relation, unless the delta takes it away.
    [[nodiscard]] Entity kept_target(ColumnView relation, Entity source) const {
        const Slot slot = world_.slot(source);
        const IdView first = slot != none ? world_.first_link(relation, slot) : IdView{};
        const Entity target = first ? world_.handle(first.target) : Entity{};
        return destroyed_.contains(target) || unlinked_.contains({relation.id(), source, target})
                   ? Entity{}
                   : target;
    }

    void read_linked() {
        const auto [id, relation_type] = read_id();
        const Entity source = read_subject();
        const Entity saved_target = in_.entity();
        const Entity target = surviving(parser_.translate(saved_target));
        const ColumnView relation = world_.column(surviving(id));
        if (relation && relation.traits().exclusive) {
            const Entity kept = kept_target(relation, source);
            if ((kept && kept != target) || !targets_.try_emplace({id, source}, target).second) {
                refuse("entity " + to_string(source) + " would have two targets of " +
                       world_.spell(id) + ", which is exclusive in the replica.");
            }
        }
        plan_.set.push_back(with_value({source, pair(id, target),
                                        saved_home(relation_type, parser_.type_of(saved_target)),
                                        world_.home(pair(id, target))}));
    }

    // Links are removed before any is added, so no cycle arises on the way to a result without one.
    void refuse_cycles() const {
        const ColumnView child_of = world_.child_of();
        std::unordered_map<Entity, Entity> reached_from;
        for (const auto& [key, parent] : targets_) {
            if (key.first != child_of.id()) continue;
            for (Entity at = key.second; at;) {
                const auto [found, added] = reached_from.try_emplace(at, key.second);
                if (!added && found->second == key.second)
                    refuse("entity " + to_string(at) + " would be its own ancestor.");
                if (!added) break;
                const auto linked = targets_.find({child_of.id(), at});
                at = linked != targets_.end() ? linked->second : kept_target(child_of, at);
            }
        }
    }

    Parser& parser_;
    ByteReader& in_;
    WorldView world_;
    Scope scope_;
    DeltaPlan plan_;
    std::unordered_set<Entity> destroyed_;
    std::unordered_map<std::uint32_t, Entity> spawned_;
    std::unordered_set<Entity> given_;
    std::set<std::tuple<Entity, Entity, Entity>> unlinked_;
    /// The new target of each exclusive relation and source.
    std::map<std::pair<Entity, Entity>, Entity> targets_;
    std::vector<std::byte> room_;
};

}  // namespace

DeltaPlan read_delta(Parser& parser) { return DeltaReader{parser}.read(); }

}  // namespace weft::detail::io
