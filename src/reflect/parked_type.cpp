#include "reflect/parked_type.hpp"

#include <algorithm>
#include <cstring>
#include <list>
#include <mutex>
#include <span>
#include <vector>

namespace weft::detail {
namespace {

/// Compares two shapes, which may hold themselves.
class ShapeComparison {
public:
    bool equal(const Shape* a, const Shape* b) {
        if (a == nullptr || b == nullptr) return a == b;
        if (std::find(open_.begin(), open_.end(), std::pair{a, b}) != open_.end()) return true;
        open_.emplace_back(a, b);
        const Finally close{[&] { open_.pop_back(); }};
        return a->kind == b->kind && a->name == b->name && a->size == b->size &&
               a->count == b->count && container_kind(*a) == container_kind(*b) &&
               equal(a->element, b->element) &&
               std::equal(a->enumerators, a->enumerators + a->enumerator_count, b->enumerators,
                          b->enumerators + b->enumerator_count,
                          [](auto& x, auto& y) { return x.name == y.name && x.bits == y.bits; }) &&
               std::equal(a->fields, a->fields + a->field_count, b->fields,
                          b->fields + b->field_count, [&](auto& x, auto& y) {
                              return x.name == y.name && x.offset == y.offset &&
                                     equal(x.shape, y.shape);
                          });
    }

private:
    std::vector<std::pair<const Shape*, const Shape*>> open_;
};

// Whether the fields are plain numbers and handles that leave no byte out.
bool is_gapless(const Shape& shape) {
    if (shape.kind == ShapeKind::array) return shape.count != 0 && is_gapless(*shape.element);
    if (shape.kind != ShapeKind::record) return shape.kind <= ShapeKind::entity;
    std::size_t covered = 0;
    for (std::size_t i = 0; i < shape.field_count; ++i) {
        if (!is_gapless(*shape.fields[i].shape)) return false;
        covered += shape.fields[i].shape->size;
    }
    return covered == shape.size;
}

/// What a parked optional, variant, set or map holds.
struct ParkedContainer {
    static ParkedContainer& in(const void* value) {
        return *static_cast<ParkedContainer*>(const_cast<void*>(value));
    }
    static void clear(void* value) {
        StandInList::destroy(&in(value).held);
        in(value).held = {};
    }
    static void* select(void* value, std::size_t part) {
        ParkedContainer& self = in(value);
        if (self.held.length != 0 && self.part == part) return self.held.first;
        StandInList made{&part_shape(*self.shape, part)};
        const Finally drop{[&] { StandInList::destroy(&made); }};
        StandInList::resize(&made, 1);
        std::swap(self.held, made);
        self.part = part;
        return self.held.first;
    }
    static void each(const void* value, ItemVisit visit, void* context) {
        const ParkedContainer& self = in(value);
        for (std::size_t i = 0; i < self.held.length; ++i) {
            void* item = byte_offset(self.held.first, i * self.held.element->size);
            visit(context, {self.part, item, self.mapped_in(item)});
        }
    }

    // Keys are not compared: they were unique where they came from.
    static bool insert(void* value, void* key, void* mapped) {
        ParkedContainer& self = in(value);
        const Shape& entry = entry_shape(*self.shape);
        StandInList::bind(&self.held, entry);
        StandInList::resize(&self.held, self.held.length + 1);
        void* made = byte_offset(self.held.first, (self.held.length - 1) * entry.size);
        assign_value(part_shape(*self.shape, 0), made, key);
        if (mapped != nullptr)
            assign_value(part_shape(*self.shape, 1), self.mapped_in(made), mapped);
        return true;
    }
    static void rekey(void* value, const KeyChange* changes, std::size_t count) {
        for (const KeyChange& change : std::span{changes, count})
            assign_value(part_shape(*in(value).shape, 0), const_cast<void*>(change.from),
                         change.to);
    }
    [[nodiscard]] void* mapped_in(void* entry) const {
        const ContainerOps& ops = *shape->container;
        return ops.kind == ContainerKind::map ? byte_offset(entry, ops.parts[1].offset) : nullptr;
    }

    const Shape* shape = nullptr;
    std::size_t part = 0;
    StandInList held;
};

constexpr ValueOps parked_container_values{
    .construct = [](void* value) { ::new (value) ParkedContainer; },
    .relocate = [](void* to, void* from) { ::new (to) ParkedContainer{ParkedContainer::in(from)}; },
    .destroy = ParkedContainer::clear,
    .bind =
        [](void* value, const Shape& shape) {
            ParkedContainer::in(value).shape = &shape;
            if (container_kind(shape) == ContainerKind::variant) ParkedContainer::select(value, 0);
        }};

constexpr CodecOps parked_container_codec{
    [](const void* value, void (*visit)(void*, const void*), void* context) {
        read_container(*ParkedContainer::in(value).shape, value, visit, context);
    },
    [](void* value, void (*visit)(void*, void*), void* context) {
        return edit_container(*ParkedContainer::in(value).shape, value, visit, context);
    }};

class ParkedType : Pinned {
public:
    ParkedType(const TypeInfo& type, Parking parking) {
        info.name = keep(parking == Parking::values ? type.name : type.label());
        info.key = {hash_text(info.name)};
        info.only_pairs = type.only_pairs;
        info.parked = true;
        info.layout = type.layout;
        info.alignment = type.alignment;
        info.size = parking == Parking::values || type.size == 0 ? type.size : type.alignment;
        if (parking == Parking::values && type.shape != nullptr) describe(type);
        if (info.layout == Layout::fields && (info.shape == nullptr || info.size > max_fields_size))
            info.layout = Layout::paged;
        if (info.size != 0) set_operations();
    }

    TypeInfo info;

private:
    std::string_view keep(std::string_view text) { return texts_.emplace_back(text); }

    void describe(const TypeInfo& type) {
        const Shape& whole = copy(*type.shape);
        // A list is the one way for a shape to hold itself, so elements are copied last.
        while (!lists_.empty()) {
            Shape& list = *lists_.back();
            lists_.pop_back();
            list.element = &copy(*list.element);
        }
        for (const Shape* container : open_containers_) finish_container(*container);
        Shape& root = shapes_.emplace_back(whole);
        root.name = keep(type.label());
        info.shape = &root;
        if (type.size == 0) return;
        info.alignment = root.alignment = std::max(root.alignment, type.alignment);
        info.size = round_up(root.size, root.alignment);
        if (root.kind == ShapeKind::record) root.size = info.size;
        info.trivial = root.trivial;
    }

    // As in a file, a codec is known by its stand-in.
    const Shape& copy(const Shape& from) {
        if (from.kind == ShapeKind::codec && !is_choice(from) && !has_keys(from))
            return copy(*from.element);
        for (const auto& [original, made] : copies_) {
            if (original == &from) return *made;
        }
        Shape& shape = shapes_.emplace_back();
        copies_.emplace_back(&from, &shape);
        if (from.kind < ShapeKind::opaque) shape = leaf_shapes[static_cast<std::size_t>(from.kind)];
        shape.kind = from.kind;
        shape.name = keep(from.name);
        shape.has_entities = from.has_entities;
        if (from.kind == ShapeKind::vector) {
            shape.size = sizeof(StandInList);
            shape.alignment = alignof(StandInList);
            shape.trivial = false;
            shape.ops = &stand_in_list_values;
            shape.vector = &stand_in_list_ops;
            shape.element = from.element;
            lists_.push_back(&shape);
        } else if (from.kind == ShapeKind::array) {
            shape.element = &copy(*from.element);
            shape.count = from.count;
            shape.size = std::max<std::size_t>(shape.element->size * from.count, 1);
            shape.alignment = from.count != 0 ? shape.element->alignment : 1;
            shape.trivial = shape.element->trivial;
        } else if (from.kind == ShapeKind::record) {
            copy_fields(from, shape);
        } else if (from.kind == ShapeKind::codec) {
            copy_container(from, shape);
        } else {
            copy_enumerators(from, shape);
        }
        return shape;
    }

    void copy_fields(const Shape& from, Shape& record) {
        std::vector<ShapeField>& fields = fields_.emplace_back();
        for (std::size_t i = 0; i < from.field_count; ++i) {
            const Shape& part = copy(*from.fields[i].shape);
            fields.push_back(
                {keep(from.fields[i].name), round_up(record.size, part.alignment), &part});
            record.size = fields.back().offset + part.size;
            record.alignment = std::max(record.alignment, part.alignment);
            record.trivial &= part.trivial;
        }
        record.size = round_up(std::max<std::size_t>(record.size, 1), record.alignment);
        record.fields = fields.data();
        record.field_count = fields.size();
    }

    void copy_container(const Shape& from, Shape& made) {
        const ContainerOps& old = *from.container;
        std::vector<ShapeField>& parts =
            fields_.emplace_back(old.parts, old.parts + old.part_count);
        for (ShapeField& part : parts) part.name = keep(part.name);
        made.size = sizeof(ParkedContainer);
        made.alignment = alignof(ParkedContainer);
        made.trivial = false;
        made.element = &copy(*from.element);
        made.ops = &parked_container_values;
        made.codec = &parked_container_codec;
        made.container = &containers_.emplace_back(ContainerOps{
            old.kind, old.hashed, parts.data(), parts.size(), ParkedContainer::each,
            ParkedContainer::select, old.clear != nullptr ? ParkedContainer::clear : nullptr,
            ParkedContainer::insert, ParkedContainer::rekey});
        open_containers_.push_back(&made);
    }

    // Its stand-in's lists have brought the shapes of its parts.
    void finish_container(const Shape& container) {
        auto* parts = const_cast<ShapeField*>(container.container->parts);
        for (std::size_t i = 0; i < container.container->part_count; ++i) {
            parts[i].shape = &copy(*parts[i].shape);
            if (container_kind(container) == ContainerKind::map)
                parts[i].offset = entry_shape(container).fields[i].offset;
        }
    }

    void copy_enumerators(const Shape& from, Shape& number) {
        if (from.enumerator_count == 0) return;
        auto& listed =
            enumerators_.emplace_back(from.enumerators, from.enumerators + from.enumerator_count);
        for (ShapeEnumerator& enumerator : listed) enumerator.name = keep(enumerator.name);
        number.enumerators = listed.data();
        number.enumerator_count = listed.size();
    }

    void set_operations() {
        info.construct = [](const TypeInfo& type, void* to) {
            std::memset(to, 0, type.size);
            if (!type.trivial) construct_value(*type.shape, to);
        };
        info.copy = info.assign = copy_bytes;
        info.relocate = relocate_bytes;
        if (info.trivial) return;
        info.copy = [](const TypeInfo& type, void* to, const void* from) {
            type.construct(type, to);
            Finally undo{[&] { type.destroy(type, to); }};
            type.assign(type, to, from);
            undo.dismiss();
        };
        info.assign = [](const TypeInfo& type, void* to, const void* from) {
            assign_value(*type.shape, to, from);
        };
        info.relocate = [](const TypeInfo& type, void* to, void* from) {
            relocate_value(*type.shape, to, from);
        };
        info.destroy = [](const TypeInfo& type, void* value) { destroy_value(*type.shape, value); };
    }

    std::list<std::string> texts_;
    std::list<Shape> shapes_;
    std::list<std::vector<ShapeField>> fields_;
    std::list<std::vector<ShapeEnumerator>> enumerators_;
    std::list<ContainerOps> containers_;
    // While it is built.
    std::vector<std::pair<const Shape*, const Shape*>> copies_;
    std::vector<Shape*> lists_;
    std::vector<const Shape*> open_containers_;
};

}  // namespace

const TypeInfo& park_type(const TypeInfo& type, Parking parking) {
    static constinit SpinLock lock;
    static auto& known = *new std::list<ParkedType>;
    std::list<ParkedType> made;
    const TypeInfo& parked = made.emplace_back(type, parking).info;
    const std::lock_guard guard{lock};
    for (const ParkedType& other : known) {
        if (other.info.name == parked.name && other.info.only_pairs == parked.only_pairs &&
            same_layout(other.info, parked) &&
            (other.info.shape == nullptr) == (parked.shape == nullptr))
            return other.info;
    }
    known.splice(known.end(), made);
    return parked;
}

bool is_local_name(std::string_view name) {
    for (const char* sign : {"anonymous namespace", "{anonymous}", "anonymous-namespace", "(lambda",
                             "<lambda", "<unnamed", "(unnamed", ")::"}) {
        if (name.find(sign) != std::string_view::npos) return true;
    }
    return false;
}

bool same_layout(const TypeInfo& a, const TypeInfo& b) {
    return a.size == b.size && a.alignment == b.alignment && a.layout == b.layout &&
           a.trivial == b.trivial &&
           (a.shape == nullptr || b.shape == nullptr || ShapeComparison{}.equal(a.shape, b.shape));
}

bool same_bytes(const TypeInfo& a, const TypeInfo& b) {
    return a.trivial && same_layout(a, b) &&
           (a.size == 0 || a.shape == nullptr || b.shape == nullptr || is_gapless(*a.shape));
}

bool may_hide_pointers(const Shape& shape) {
    if (shape.kind == ShapeKind::array) return may_hide_pointers(*shape.element);
    if (shape.kind != ShapeKind::record)
        return shape.kind == ShapeKind::codec && shape.container == nullptr;
    std::size_t covered = 0;
    for (std::size_t i = 0; i < shape.field_count; ++i) {
        if (may_hide_pointers(*shape.fields[i].shape)) return true;
        covered += shape.fields[i].shape->size;
    }
    return covered + sizeof(void*) <= shape.size;
}

}  // namespace weft::detail
