#include "io/part/arrival.hpp"
#include "io/part/format.hpp"
#include "io/type_list.hpp"

namespace weft::detail::io {
namespace {

class PartReader {
public:
    PartReader(Bytes payload, Loader& loader)
        : loader_(loader),
          world_(loader.world),
          parser_(payload, world_, loader.reading),
          in_(parser_.in) {
        parser_.ordinary = [this](Entity saved) { return staged_for(saved); };
    }

    void read() {
        for (std::size_t left = in_.count(); left != 0; --left) read_outsider();
        read_entities();
        for (std::size_t left = in_.count(); left != 0; --left) read_holders();
        for (std::size_t left = in_.count(); left != 0; --left) read_link();
        in_.expect_end();
    }

private:
    void read_outsider() {
        Outsider outsider;
        outsider.anchor.entity = in_.entity();
        outsider.anchor.number = in_.fixed<std::uint64_t>();
        outsider.path = in_.text();
        outsider.in_prefab = in_.flag();
        loader_.reading.charge(1, bytes_per_outsider);
        if (!outside_.try_emplace(outsider.anchor.entity, find_outsider(loader_, outsider)).second)
            malformed("an entity outside the part is listed twice");
    }

    void read_entities() {
        std::vector<GroupView> groups{loader_.group({})};
        for (std::size_t left = in_.count(); left != 0; --left) {
            loader_.reading.charge(1, sizeof(GroupView));
            groups.push_back(loader_.pool(in_.text()));
            loader_.account();
        }
        const std::size_t count = in_.count();
        loader_.reading.charge_entities(count);
        std::vector<std::pair<Entity, Traits>> with_traits;
        for (std::size_t i = 0; i < count; ++i) {
            const Entity entity = in_.entity();
            if (!entity || outside_.contains(entity)) malformed("an entity has a wrong handle");
            const std::uint32_t group = in_.below(groups.size());
            slots_.push_back(loader_.stage(groups[group], i == 0 ? count : 0, entity));
            loader_.account();
            if (const std::uint32_t bits = in_.below(64); bits != 0)
                with_traits.emplace_back(entity, traits_from(bits));
        }
        loader_.create(PlacementView{world_}.handles());
        for (const auto& [entity, traits] : with_traits) {
            loader_.set_traits(loader_.open(entity), traits);
            loader_.account();
        }
    }

    /// Null for an outsider that was not found.
    Entity staged_for(Entity saved) {
        if (const auto found = outside_.find(saved); found != outside_.end())
            return loader_.stand_in(found->second);
        if (saved && saved != any && (!world_.alive(saved) || loader_.stands_for(saved)))
            malformed("a handle is neither in the part nor listed as outside it");
        return saved;
    }

    /// A component or an entity, as an id. The column is null if its data has no place.
    std::pair<SavedType*, ColumnView> read_id() {
        const Entity saved = in_.entity();
        if (SavedType* type = parser_.type_of(saved))
            return {type, parser_.accepts(*type) ? type->column : ColumnView{}};
        const Entity id = named_by(saved);
        const ColumnView column = id ? loader_.open(id) : ColumnView{};
        loader_.account();
        return {nullptr, column && !column.traits().transient ? column : ColumnView{}};
    }

    /// For half of a pair, or a tag.
    Entity named_by(Entity saved) {
        if (!saved || saved == any) malformed("an id is not a living entity");
        return parser_.translate(saved);
    }

    void read_holders() {
        const auto [type, column] = read_id();
        const std::size_t count = in_.count();
        if (column) loader_.reading.afford(count, column.type().size);
        for (std::size_t i = 0, next = 0; i < count; ++i) {
            next += std::size_t{in_.below(slots_.size() - next)} + 1;
            read_value(type, column, slots_[next - 1]);
        }
    }

    void read_value(SavedType* type, ColumnView column, Slot slot) {
        // Two outsiders may have turned out to be one entity.
        if (!column || (!column.is_component() && column.has(slot)))
            return parser_.skip_value(type);
        if (column.has(slot)) refuse_twice(world_, slot, column);
        loader_.load(column, slot, [&](void* value) { parser_.value(in_, type, column, value); });
    }

    void read_link() {
        const auto id = read_id();
        const ColumnView relation = id.second;
        const Slot source = slots_[in_.below(slots_.size())];
        const Entity saved_target = in_.entity();
        SavedType* saved = saved_home(id.first, parser_.type_of(saved_target));
        Entity target = named_by(saved_target);
        if (!target && relation == world_.child_of())
            target = loader_.stand_in(loader_.default_parent);
        if (!relation || !target) return parser_.skip_value(saved);
        const Slot to = loader_.slot_of(target);
        if (const std::string obstacle = loader_.obstacle(relation, source, to);
            !obstacle.empty()) {
            if (!loader_.stands_for(target) && !loader_.stands_for(relation.id()))
                refuse(obstacle + ".");
            loader_.reading.note("A pair was left out, or else " + obstacle + ".");
            return parser_.skip_value(saved);
        }
        const ColumnView home = world_.home(pair(relation.id(), target));
        loader_.load_link(relation, source, to, home,
                          [&](void* value) { parser_.value(in_, saved, home, value); });
    }

    Loader& loader_;
    WorldView world_;
    Parser parser_;
    ByteReader& in_;
    /// From an outsider's saved handle to the living entity, or null.
    std::unordered_map<Entity, Entity> outside_;
    std::vector<Slot> slots_;
};

}  // namespace

void read_part(Bytes payload, Loader& loader) { PartReader{payload, loader}.read(); }

}  // namespace weft::detail::io
