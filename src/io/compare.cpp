#include "io/compare.hpp"

#include <algorithm>

#include "io/checksum/canonical.hpp"

namespace weft::detail::io {
namespace {

constexpr std::size_t max_printed = 200;

/// A value in its world. The shape is null for a tag.
struct Operand {
    const Contents* contents;
    const Shape* shape;
    const void* value;
};

std::optional<Mismatch> compare(const Operand& a, const Operand& b, int depth);

Entity entity_in(const Operand& operand) {
    return operand.contents->nameable(load_as<Entity>(operand.value));
}

std::string printed(const Operand& operand) {
    if (operand.shape == nullptr) return "a tag";
    if (operand.shape->kind == ShapeKind::entity)
        return operand.contents->spell(entity_in(operand));
    std::string text;
    append_value(text, *operand.shape, operand.value);
    return text.size() <= max_printed ? text : text.substr(0, max_printed) + "...";
}

std::uint64_t hash_of(const Operand& operand) {
    CanonicalBytes bytes{*operand.contents};
    bytes.put_value(*operand.shape, operand.value);
    return bytes.take_hash();
}

bool same_leaf(const Operand& a, const Operand& b) {
    const ShapeKind kind = a.shape->kind;
    if (a.shape != b.shape && is_named_enum(*a.shape) && is_named_enum(*b.shape))
        return hash_of(a) == hash_of(b);
    if (is_integer(kind) && is_integer(b.shape->kind)) {
        return load_integer(kind, a.value).bits == load_integer(b.shape->kind, b.value).bits;
    }
    if (kind != b.shape->kind || a.shape->size != b.shape->size || kind > ShapeKind::opaque)
        return false;
    if (is_real(kind)) return canonical_bits(kind, a.value) == canonical_bits(kind, b.value);
    if (kind == ShapeKind::string) {
        return *static_cast<const std::string*>(a.value) ==
               *static_cast<const std::string*>(b.value);
    }
    if (kind != ShapeKind::entity) return std::memcmp(a.value, b.value, a.shape->size) == 0;
    const Entity first = entity_in(a);
    const Entity second = entity_in(b);
    if (!is_component_id(first) || !is_component_id(second)) return first == second;
    return a.contents->spell(first) == b.contents->spell(second);
}

std::optional<Mismatch> compare_lists(const Operand& a, const Operand& b, int depth) {
    const Elements first{*a.shape, a.value};
    const Elements second{*b.shape, b.value};
    for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
        auto found = compare({a.contents, a.shape->element, first[i]},
                             {b.contents, b.shape->element, second[i]}, depth);
        if (!found) continue;
        found->path.insert(0, "[" + std::to_string(i) + "]");
        return found;
    }
    if (first.size() == second.size()) return std::nullopt;
    return Mismatch{
        {}, std::to_string(first.size()) + " long", std::to_string(second.size()) + " long"};
}

std::optional<Mismatch> compare_records(const Operand& a, const Operand& b, int depth) {
    for (std::size_t i = 0; i < a.shape->field_count; ++i) {
        const ShapeField& first = a.shape->fields[i];
        const ShapeField& second = b.shape->fields[i];
        auto found =
            compare({a.contents, first.shape, byte_offset(a.value, first.offset)},
                    {b.contents, second.shape, byte_offset(b.value, second.offset)}, depth);
        if (!found) continue;
        found->path.insert(0, "." + std::string{first.name});
        return found;
    }
    return std::nullopt;
}

/// The entries of a set or a map by the hashes of their keys, which are the same in any world.
std::vector<std::pair<std::uint64_t, ContainerItem>> entries_by_hash(const Operand& operand) {
    std::vector<std::pair<std::uint64_t, ContainerItem>> entries;
    CanonicalBytes bytes{*operand.contents};
    for_each_item_as_held(*operand.shape, operand.value, [&](const ContainerItem& item) {
        bytes.put_value(part_shape(*operand.shape, 0), item.value);
        entries.emplace_back(bytes.take_hash(), item);
    });
    std::ranges::sort(entries, [](const auto& a, const auto& b) { return a.first < b.first; });
    return entries;
}

Operand part_of(const Operand& container, std::size_t part, const void* value) {
    return {container.contents, &part_shape(*container.shape, part), value};
}

std::optional<Mismatch> compare_entries(const Operand& a, const Operand& b, int depth) {
    const auto first = entries_by_hash(a);
    const auto second = entries_by_hash(b);
    const auto path = [](const Operand& container, const ContainerItem& item) {
        return "[" + printed(part_of(container, 0, item.value)) + "]";
    };
    for (std::size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
        if (i == second.size() || (i < first.size() && first[i].first < second[i].first))
            return Mismatch{path(a, first[i].second), "present", "absent"};
        if (i == first.size() || first[i].first != second[i].first)
            return Mismatch{path(b, second[i].second), "absent", "present"};
        if (first[i].second.mapped == nullptr) continue;
        auto found = compare(part_of(a, 1, first[i].second.mapped),
                             part_of(b, 1, second[i].second.mapped), depth);
        if (!found) continue;
        found->path.insert(0, path(a, first[i].second));
        return found;
    }
    return std::nullopt;
}

/// For two containers of one kind.
std::optional<Mismatch> compare_containers(const Operand& a, const Operand& b, int depth) {
    if (has_keys(*a.shape)) return compare_entries(a, b, depth);
    const std::vector<ContainerItem> first = items_of(*a.shape, a.value);
    const std::vector<ContainerItem> second = items_of(*b.shape, b.value);
    if (first.size() != second.size()) return Mismatch{{}, printed(a), printed(b)};
    for (std::size_t i = 0; i < first.size(); ++i) {
        const std::string_view name = a.shape->container->parts[first[i].part].name;
        if (name != b.shape->container->parts[second[i].part].name)
            return Mismatch{{}, printed(a), printed(b)};
        auto found = compare(part_of(a, first[i].part, first[i].value),
                             part_of(b, second[i].part, second[i].value), depth);
        if (!found) continue;
        if (container_kind(*a.shape) != ContainerKind::optional)
            found->path.insert(0, "." + std::string{name});
        return found;
    }
    return std::nullopt;
}

std::optional<Mismatch> compare(const Operand& a, const Operand& b, int depth) {
    check_depth(depth);
    std::optional<Mismatch> found;
    if (a.shape == nullptr || b.shape == nullptr) {
        if (a.shape != b.shape) found = {{}, printed(a), printed(b)};
    } else if (a.shape->container != nullptr &&
               container_kind(*a.shape) == container_kind(*b.shape)) {
        found = compare_containers(a, b, depth + 1);
    } else if (a.shape->kind == ShapeKind::codec) {
        read_stand_in(*a.shape, a.value, [&](const void* inner) {
            found = compare({a.contents, a.shape->element, inner}, b, depth);
        });
    } else if (b.shape->kind == ShapeKind::codec) {
        read_stand_in(*b.shape, b.value, [&](const void* inner) {
            found = compare(a, {b.contents, b.shape->element, inner}, depth);
        });
    } else if (is_list(a.shape->kind) && is_list(b.shape->kind)) {
        found = compare_lists(a, b, depth + 1);
    } else if (a.shape->kind == ShapeKind::record && b.shape->kind == ShapeKind::record &&
               a.shape->field_count == b.shape->field_count) {
        found = compare_records(a, b, depth + 1);
    } else if (!same_leaf(a, b)) {
        found = {{}, printed(a), printed(b)};
    }
    return found;
}

}  // namespace

std::optional<Mismatch> compare(const Contents& first, const IdView& a, const Contents& second,
                                const IdView& b) {
    const Shape* shape = a.home.value_shape();
    // The same handle may stand for another component in another world.
    const bool plain =
        shape != nullptr && shape == b.home.value_shape() && shape->trivial && !shape->has_entities;
    std::optional<Mismatch> found;
    a.with_value([&](const void* x) {
        b.with_value([&](const void* y) {
            if (!plain || std::memcmp(x, y, shape->size) != 0)
                found = compare({&first, shape, x}, {&second, b.home.value_shape(), y}, 0);
        });
    });
    return found;
}

}  // namespace weft::detail::io
