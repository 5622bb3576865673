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
    Copier(Loader& loader, const InstanceCopy& instance)
        : loader_(loader), world_(loader.world), instance_(instance), ids_(world_) {
        for (const CopiedNode& node : instance.nodes) copy_of_[node.original] = node.copy;
    }

    void copy(Slot original, Slot slot, bool root) {
        std::vector<IdView>& ids = ids_.of(original);
        if (!instance_.linked) {
            for (const IdView& id : inherited_ids(world_, original)) ids.push_back(id);
        }
        // Tags take next to no memory, but copying them takes time.
        loader_.reading.charge(ids.size(), 16);
        for (const IdView& id : ids) {
            const ColumnView column = redirected(id.column);
            if (!column || is_link(column)) continue;
            if (id.is_pair()) {
                const Slot target = redirected(id.target);
                if (column != world_.child_of() && target != none &&
                    !instance_.removed.contains({slot, pair(column.id(), world_.handle(target))}) &&
                    loader_.obstacle(column, slot, target).empty())
                    add(id, column, slot, target);
            } else if (column != world_.prefabs() && !(root && column == world_.names()) &&
                       !(instance_.linked && is_shared(column)) &&
                       !instance_.removed.contains({slot, column.id()}) && !column.has(slot)) {
                add(id, column, slot, none);
            }
        }
    }

private:
    /// `none` for a part that has no copy.
    [[nodiscard]] Slot redirected(Slot slot) const {
        const auto found = copy_of_.find(slot);
        return found != copy_of_.end() ? found->second : slot;
    }

    /// An entity of the prefab that serves as a tag or a relation gives way to its copy.
    [[nodiscard]] ColumnView redirected(ColumnView id) const {
        if (id.is_component()) return id;
        const Slot slot = redirected(world_.slot(id.id()));
        if (slot == none) return {};
        const Entity copy = world_.handle(slot);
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
            if (slot == none) return entity;
            const Slot copy = self.redirected(slot);
            return copy != none ? self.world_.handle(copy) : Entity{};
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
    const InstanceCopy& instance_;
    std::unordered_map<Slot, Slot> copy_of_;
    IdList ids_;
};

}  // namespace

void copy_prefab(Loader& loader, const InstanceCopy& instance) {
    Copier copier{loader, instance};
    for (const std::size_t i : instance.order) {
        const CopiedNode& node = instance.nodes[i];
        copier.copy(node.original, node.copy, i == 0);
    }
}

}  // namespace weft::detail::io
