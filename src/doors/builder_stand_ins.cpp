// Lets what is staged for a merge refer to the entities of its target, and copy what they hold.

#include "doors/builder.hpp"
#include "doors/view_prefabs.hpp"

namespace weft::detail {
namespace {

// Far from the handles in any file, so that a dead one does not come to mean a stand-in.
constexpr std::uint32_t first_stand_in_index = 0x6D000000U;
constexpr std::uint32_t stand_in_generation = 0xFFFFFFF1U;

}  // namespace

Entity WorldBuilder::stand_in(Entity living) {
    if (is_component_id(living)) return living;
    if (!target().alive(living)) return {};
    if (const std::uint64_t* known = stand_in_of_.find(living.bits()))
        return Entity::from_bits(*known);
    Entity made;
    do {
        made = {first_stand_in_index + tried_indexes_++, stand_in_generation};
    } while (state_.entities.record(made.index()).generation != 0);
    const Slot slot = state_.slot_table.take(state_.slot_table.data_group({}));
    state_.entities.issue_at(made, slot);
    settle({made, slot, nullptr, nullptr});
    stand_in_of_.put(living.bits(), made.bits());
    living_of_.put(made.bits(), living.bits());
    return made;
}

Entity WorldBuilder::stands_for(Entity staged) const {
    const std::uint64_t* living = living_of_.find(staged.bits());
    return living != nullptr ? Entity::from_bits(*living) : Entity{};
}

ColumnView WorldBuilder::open(Entity id) {
    Column& column = state_.registry.open(id);
    if (const Entity living = stands_for(id))
        state_.registry.set_traits(column, target().traits(living));
    return ColumnView{&column};
}

void WorldBuilder::add_copy(const IdView& original, ColumnView column, Slot slot, Slot to,
                            Entity (*map)(void*, Entity), void* context) {
    const ColumnView home = original.home ? open(original.home.id()) : ColumnView{};
    has_transients_ |= column.traits().transient || (home && home.traits().transient);
    original.with_value([&](const void* from) {
        auto build = [&](void* value) {
            const TypeInfo& type = home.type();
            type.copy(type, value, from);
            Finally undo{[&] {
                if (type.destroy != nullptr) type.destroy(type, value);
            }};
            if (type.shape != nullptr) map_entities(*type.shape, value, map, context);
            undo.dismiss();
        };
        const Source source = home ? source_from(build) : Source{};
        to != none ? add_link(column, slot, to, home, source) : add(column, slot, source);
    });
}

std::string WorldBuilder::fill_stand_in(Entity living) {
    const Slot slot = slot_of(stand_in(living));
    if (filled_.find(living.bits()) != nullptr) return {};
    filled_.put(living.bits(), 0);
    // A copy constructor that changed the target would pull it from under the copy.
    const StructureLock lock{Internals::storage(target_)};
    IdList ids{target()};
    std::vector<IdView>& held = ids.of(target().slot(living));
    for (const IdView& id : inherited_ids(target(), target().slot(living))) held.push_back(id);
    for (const IdView& id : held) {
        if (id.column == target().child_of() || is_link(id.column) || id.column.id().is_local() ||
            (id.is_pair() && target().handle(id.target).is_local()))
            continue;
        if (id.home && id.home.type().copy == nullptr)
            return "entity " + to_string(living) + " holds a " + std::string{id.home.name()} +
                   ", which cannot be copied";
        const ColumnView column = open(stand_in(id.column.id()));
        const Slot to = id.is_pair() ? slot_of(stand_in(target().handle(id.target))) : none;
        add_copy(
            id, column, slot, to,
            [](void* self, Entity entity) {
                return static_cast<WorldBuilder*>(self)->stand_in(entity);
            },
            this);
    }
    return {};
}

}  // namespace weft::detail
