#include "reflect/containers.hpp"

#include <algorithm>

#include "reflect/elements.hpp"
#include "reflect/scratch_value.hpp"

namespace weft::detail {
namespace {

void copy_entry(const Shape& shape, void* entry, const ContainerItem& item) {
    assign_value(part_shape(shape, 0), entry, item.value);
    if (item.mapped == nullptr) return;
    const ShapeField& mapped = shape.container->parts[1];
    assign_value(*mapped.shape, byte_offset(entry, mapped.offset), item.mapped);
}

void fill_stand_in(const Shape& shape, void* stand_in, const void* value) {
    const Shape& outer = *shape.element;
    if (outer.kind == ShapeKind::vector) {
        outer.vector->resize(stand_in, item_count(shape, value));
        const Elements entries{outer, stand_in};
        std::size_t i = 0;
        for_each_item(shape, value,
                      [&](const ContainerItem& item) { copy_entry(shape, entries[i++], item); });
        return;
    }
    for_each_item(shape, value, [&](const ContainerItem& item) {
        const ShapeField& field = outer.fields[item.part];
        void* to = byte_offset(stand_in, field.offset);
        if (container_kind(shape) == ContainerKind::variant) {
            field.shape->vector->resize(to, 1);
            to = Elements{*field.shape, to}[0];
        }
        assign_value(part_shape(shape, item.part), to, item.value);
    });
}

void assign_part(const Shape& shape, void* container, std::size_t part, const void* from) {
    assign_value(part_shape(shape, part), shape.container->select(container, part), from);
}

bool adopt_alternative(const Shape& shape, void* value, const void* stand_in) {
    const ContainerItem held = only_item(shape, value);
    ContainerItem chosen{};
    for (std::size_t i = 0; i < shape.element->field_count; ++i) {
        const ShapeField& field = shape.element->fields[i];
        const Elements list{*field.shape, byte_offset(stand_in, field.offset)};
        if (list.size() > 1) return false;
        if (list.size() == 0) continue;
        const auto is_held = [&](std::size_t part) {
            return held.value != nullptr && held.part == part;
        };
        if (chosen.value == nullptr || is_held(chosen.part))
            chosen = {i, list[0], nullptr};
        else if (!is_held(i))
            return false;
    }
    if (chosen.value != nullptr) assign_part(shape, value, chosen.part, chosen.value);
    return chosen.value != nullptr;
}

bool adopt_stand_in(const Shape& shape, void* value, void* stand_in) {
    const ContainerOps& ops = *shape.container;
    if (ops.kind == ContainerKind::variant) return adopt_alternative(shape, value, stand_in);
    if (ops.kind == ContainerKind::tuple) {
        for (std::size_t i = 0; i < ops.part_count; ++i)
            assign_part(shape, value, i, byte_offset(stand_in, ops.parts[i].offset));
        return true;
    }
    const Elements entries{*shape.element, stand_in};
    if (ops.kind == ContainerKind::optional && entries.size() != 0) {
        if (entries.size() == 1) assign_part(shape, value, 0, entries[0]);
        return entries.size() == 1;
    }
    ops.clear(value);
    for (std::size_t i = 0; i < entries.size(); ++i) insert_entry(shape, value, entries[i]);
    return true;
}

// The keys change together, since a new one may equal an old one that is yet to change. All the
// memory is had before the first is taken out.
void map_keys(const Shape& shape, void* value, Entity (*map)(void*, Entity), void* context) {
    const Shape& key = part_shape(shape, 0);
    const std::vector<ContainerItem> items = items_of(shape, value);
    StandInList copies{&key};
    const Finally discard{[&] { StandInList::destroy(&copies); }};
    StandInList::resize(&copies, items.size());
    std::vector<KeyChange> changes;
    for (std::size_t i = 0; i < items.size(); ++i) {
        void* copy = byte_offset(copies.first, i * key.size);
        assign_value(key, copy, items[i].value);
        map_entities(key, copy, map, context);
        if (std::is_neq(order_values(key, copy, items[i].value)))
            changes.push_back({items[i].value, copy});
    }
    if (!changes.empty()) shape.container->rekey(value, changes.data(), changes.size());
}

}  // namespace

std::size_t item_count(const Shape& shape, const void* value) {
    std::size_t count = 0;
    for_each_item_as_held(shape, value, [&](const ContainerItem&) { ++count; });
    return count;
}

ContainerItem only_item(const Shape& shape, const void* value) {
    ContainerItem found{};
    for_each_item_as_held(shape, value, [&](const ContainerItem& item) { found = item; });
    return found;
}

std::size_t find_alternative(const Shape& variant, std::string_view name) {
    const ContainerOps& ops = *variant.container;
    std::size_t part = 0;
    while (part < ops.part_count && ops.parts[part].name != name) ++part;
    return part;
}

bool insert_entry(const Shape& shape, void* container, void* entry) {
    const ContainerOps& ops = *shape.container;
    const bool is_map = ops.kind == ContainerKind::map;
    return ops.insert(container, entry, is_map ? byte_offset(entry, ops.parts[1].offset) : nullptr);
}

void assign_container(const Shape& shape, void* to, const void* from) {
    if (shape.container->clear != nullptr) shape.container->clear(to);
    if (!has_keys(shape)) {
        return for_each_item_as_held(shape, from, [&](const ContainerItem& item) {
            assign_part(shape, to, item.part, item.value);
        });
    }
    ScratchValue entry{entry_shape(shape)};
    for_each_item_as_held(shape, from, [&](const ContainerItem& item) {
        copy_entry(shape, entry.get(), item);
        insert_entry(shape, to, entry.get());
        entry.reset();
    });
}

void map_container_entities(const Shape& shape, void* value, Entity (*map)(void*, Entity),
                            void* context) {
    const bool keyed = has_keys(shape);
    if (keyed && part_shape(shape, 0).has_entities) map_keys(shape, value, map, context);
    if (keyed && !part_shape(shape, shape.container->part_count - 1).has_entities) return;
    if (container_kind(shape) == ContainerKind::set) return;
    for_each_item(shape, value, [&](const ContainerItem& item) {
        map_entities(part_shape(shape, keyed ? 1 : item.part),
                     const_cast<void*>(keyed ? item.mapped : item.value), map, context);
    });
}

void read_container(const Shape& shape, const void* value, void (*visit)(void*, const void*),
                    void* context) {
    const ScratchValue stand_in{*shape.element};
    fill_stand_in(shape, stand_in.get(), value);
    visit(context, stand_in.get());
}

bool edit_container(const Shape& shape, void* value, void (*visit)(void*, void*), void* context) {
    const ScratchValue stand_in{*shape.element};
    fill_stand_in(shape, stand_in.get(), value);
    visit(context, stand_in.get());
    return adopt_stand_in(shape, value, stand_in.get());
}

}  // namespace weft::detail
