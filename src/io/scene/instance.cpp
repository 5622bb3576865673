#include "io/scene/instance.hpp"

namespace weft::detail::io {
namespace {

/// What a value's strings and vectors hold, which the world's allocator does not see.
std::uint64_t outside_bytes(const Shape& shape, const void* value) {
    if (shape.trivial) return 0;
    std::uint64_t total = 0;
    if (shape.kind == ShapeKind::string) {
        total = static_cast<const std::string*>(value)->size();
    } else if (shape.kind == ShapeKind::codec) {
        read_stand_in(shape, value,
                      [&](const void* inner) { total = outside_bytes(*shape.element, inner); });
    } else if (is_list(shape.kind)) {
        const Elements elements{shape, value};
        if (shape.kind == ShapeKind::vector) total = elements.size() * shape.element->size;
        for (std::size_t i = 0; i < elements.size() && !shape.element->trivial; ++i) {
            total += outside_bytes(*shape.element, elements[i]);
        }
    } else {
        for (const ShapeField& field : std::span{shape.fields, shape.field_count}) {
            total += outside_bytes(*field.shape, byte_offset(value, field.offset));
        }
    }
    return total;
}

class Copier {
public:
    Copier(Builder& builder, Reading& reading, std::span<const std::pair<Slot, Slot>> copies)
        : builder_(builder),
          reading_(reading),
          state_(builder.state),
          copy_of_(copies.begin(), copies.end()),
          holdings_(state_.heap) {}

    void copy(Slot original, Slot slot, bool root) {
        const Registry& registry = state_.registry;
        holdings_.clear();
        list_held_ids(state_, original, holdings_);
        // Tags take next to no memory, but copying them takes time.
        reading_.charge(holdings_.size(), 16);
        for (const HeldId holding : holdings_) {
            Column& column = redirected(*holding.column);
            if (holding.edge != none) {
                if (&column != registry.child_of) copy_link(column, holding.edge, slot);
            } else if (&column != registry.prefab && !(root && &column == registry.name) &&
                       !column.has(slot)) {
                with_value(*holding.column, original, [&](const void* value) {
                    with_source(&column, value,
                                [&](const Source& source) { builder_.add(column, slot, source); });
                });
            }
        }
    }

private:
    [[nodiscard]] Slot redirected(Slot slot) const {
        const auto found = copy_of_.find(slot);
        return found != copy_of_.end() ? found->second : slot;
    }

    /// An entity of the prefab that serves as a tag or a relation gives way to its copy.
    [[nodiscard]] Column& redirected(Column& id) const {
        if (id.role != Role::entity) return id;
        const Entity copy = state_.handle(redirected(state_.entities.find(id.id)));
        if (state_.registry.find(copy) == nullptr)
            state_.registry.set_traits(state_.registry.open(copy), id.traits);
        return state_.registry.open(copy);
    }

    void copy_link(Column& relation, EdgeId edge, Slot slot) {
        const Slot target = redirected(state_.edges[edge].target());
        if (!builder_.obstacle(relation, slot, target).empty()) return;
        with_source(
            home_of(state_, relation, state_.handle(target)), state_.edges.value(edge),
            [&](const Source& source) { builder_.add_link(relation, slot, target, source); });
    }

    template <class Use> void with_source(const Column* home, const void* original, Use use) {
        const Shape* shape = value_shape(home);
        if (shape == nullptr) return use(Source{});
        reading_.charge(outside_bytes(*shape, original), 1);
        const auto map = [](void* context, Entity entity) {
            const auto& self = *static_cast<const Copier*>(context);
            const Slot slot = self.state_.entities.find(entity);
            return slot != none ? self.state_.handle(self.redirected(slot)) : entity;
        };
        Filler filler{home, [&](void* value) {
                          assign_value(*shape, value, original);
                          map_entities(*shape, value, map, this);
                      }};
        use(filler.source());
    }

    Builder& builder_;
    Reading& reading_;
    State& state_;
    std::unordered_map<Slot, Slot> copy_of_;
    Vector<HeldId> holdings_;
};

}  // namespace

void copy_prefab(Builder& builder, Reading& reading,
                 std::span<const std::pair<Slot, Slot>> copies) {
    Copier copier{builder, reading, copies};
    for (const auto& [original, copy] : copies)
        copier.copy(original, copy, copy == copies[0].second);
}

void drop_link(State& state, Column& relation, EdgeId edge) {
    Column* home = home_of(state, relation, state.handle(state.edges[edge].target()));
    void* value = state.edges.value(edge);
    unlink(state, relation, edge);
    if (home == nullptr) return;
    if (home->type->destroy != nullptr) home->type->destroy(*home->type, value);
    home->pool.give_back(value);
}

}  // namespace weft::detail::io
