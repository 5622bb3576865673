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
    } else {
        if (shape.kind == ShapeKind::vector)
            total = shape.vector->size(value) * shape.element->size;
        for_each_part(shape, value, [&](const Shape& part, const void* inner) {
            total += outside_bytes(part, inner);
        });
    }
    return total;
}

class Copier {
public:
    Copier(Loader& loader, std::span<const std::pair<Slot, Slot>> copies)
        : loader_(loader),
          world_(loader.world),
          copy_of_(copies.begin(), copies.end()),
          ids_(world_) {}

    void copy(Slot original, Slot slot, bool root) {
        const std::vector<IdView>& ids = ids_.of(original);
        // Tags take next to no memory, but copying them takes time.
        loader_.reading.charge(ids.size(), 16);
        for (const IdView& id : ids) {
            const ColumnView column = redirected(id.column);
            if (id.is_pair()) {
                const Slot target = redirected(id.target);
                if (column != world_.child_of() && loader_.obstacle(column, slot, target).empty())
                    add(id, column, slot, target);
            } else if (column != world_.prefabs() && !(root && column == world_.names()) &&
                       !column.has(slot)) {
                add(id, column, slot, none);
            }
        }
    }

private:
    [[nodiscard]] Slot redirected(Slot slot) const {
        const auto found = copy_of_.find(slot);
        return found != copy_of_.end() ? found->second : slot;
    }

    /// An entity of the prefab that serves as a tag or a relation gives way to its copy.
    [[nodiscard]] ColumnView redirected(ColumnView id) const {
        if (id.is_component()) return id;
        const Entity copy = world_.handle(redirected(world_.slot(id.id())));
        if (!world_.column(copy)) loader_.set_traits(loader_.open(copy), id.traits());
        return loader_.open(copy);
    }

    void add(const IdView& id, ColumnView column, Slot holder, Slot target) {
        const Shape* shape = id.home.value_shape();
        if (shape != nullptr && !shape->trivial) {
            id.with_value(
                [&](const void* from) { loader_.reading.charge(outside_bytes(*shape, from), 1); });
        }
        const auto map = [](void* context, Entity entity) {
            const auto& self = *static_cast<const Copier*>(context);
            const Slot slot = self.world_.slot(entity);
            return slot != none ? self.world_.handle(self.redirected(slot)) : entity;
        };
        if (shape == nullptr || id.home.type().copy != nullptr) {
            loader_.add_copy(id, column, holder, target, map, this);
            return loader_.account();
        }
        // A type that C++ cannot copy can still be copied by its description.
        const auto fill = [&](void* value) {
            id.with_value([&](const void* from) { assign_value(*shape, value, from); });
            map_entities(*shape, value, map, this);
        };
        target != none ? loader_.load_link(column, holder, target, id.home, fill)
                       : loader_.load(column, holder, fill);
    }

    Loader& loader_;
    WorldView world_;
    std::unordered_map<Slot, Slot> copy_of_;
    IdList ids_;
};

}  // namespace

void copy_prefab(Loader& loader, std::span<const std::pair<Slot, Slot>> copies) {
    Copier copier{loader, copies};
    for (const auto& [original, copy] : copies)
        copier.copy(original, copy, copy == copies[0].second);
}

}  // namespace weft::detail::io
