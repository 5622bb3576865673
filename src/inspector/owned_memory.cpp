#include "inspector/owned_memory.hpp"

#include <string>

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"

namespace weft::detail::inspector {
namespace {

constexpr int max_owner_depth = 64;

class MemoryWalk {
public:
    OwnedMemory found;

    void add(const Shape& shape, const void* value, int depth) {
        if (shape.trivial) return;
        if (visits_left_ == 0 || depth == max_owner_depth) {
            found.at_least = true;
            return;
        }
        --visits_left_;
        if (shape.kind == ShapeKind::string) {
            const std::size_t size = static_cast<const std::string*>(value)->size();
            if (size > std::string{}.capacity()) found.bytes += size;
        } else if (shape.container != nullptr) {
            add_items(shape, value, depth);
        } else if (is_list(shape.kind)) {
            add_elements(shape, value, depth);
        } else {
            add_fields(shape, value, depth);
        }
    }

private:
    void add_elements(const Shape& list, const void* value, int depth) {
        const Elements elements{list, value};
        if (list.kind == ShapeKind::vector) found.bytes += elements.size() * list.element->size;
        if (list.element->trivial) return;
        std::size_t i = 0;
        for (; i < elements.size() && visits_left_ != 0; ++i)
            add(*list.element, elements[i], depth + 1);
        found.at_least |= i < elements.size();
    }

    void add_items(const Shape& container, const void* value, int depth) {
        // The nodes of a set or a map also hold pointers, as many as the standard library likes.
        found.at_least |= has_keys(container);
        for_each_item_as_held(container, value, [&](const ContainerItem& item) {
            if (has_keys(container)) found.bytes += entry_shape(container).size;
            add(part_shape(container, item.part), item.value, depth + 1);
            if (item.mapped != nullptr) add(part_shape(container, 1), item.mapped, depth + 1);
        });
    }

    // Bytes that no field covers may be a member that allocates. So may all of a codec's.
    void add_fields(const Shape& shape, const void* value, int depth) {
        std::size_t covered = 0;
        for_each_part(shape, value, [&](const Shape& field, const void* data) {
            covered += field.size;
            add(field, data, depth + 1);
        });
        found.at_least |= shape.size - covered >= sizeof(void*);
    }

    std::size_t visits_left_ = 16'384;
};

}  // namespace

OwnedMemory memory_owned_by(const TypeInfo& type, const void* value) {
    if (type.shape == nullptr) return {0, !type.trivial};
    MemoryWalk walk;
    walk.add(*type.shape, value, 0);
    return walk.found;
}

}  // namespace weft::detail::inspector
