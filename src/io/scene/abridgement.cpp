#include "io/scene/abridgement.hpp"

#include "base/utf8.hpp"
#include "io/json/text.hpp"

namespace weft::detail::io {
namespace {

using CopyMap = std::unordered_map<Entity, Entity>;

Entity copy_in(const CopyMap& copies, Entity original) {
    const auto found = copies.find(original);
    return found != copies.end() ? found->second : original;
}

Id id_in(WorldView world, const IdView& id) {
    return id.is_pair() ? pair(id.column.id(), world.handle(id.target)) : Id{id.column.id()};
}

Id copy_in(const CopyMap& copies, Id id) {
    if (!id.is_pair()) return copy_in(copies, id.entity());
    return pair(copy_in(copies, id.relation()), copy_in(copies, id.target()));
}

/// Whether a copy of the original's value would be written just as ours is.
bool reads_alike(const Shape& shape, const void* ours, const void* original,
                 const CopyMap& copies) {
    std::string a;
    std::string b;
    write_value(a, shape, ours, [](std::string& out, Entity entity) { out += to_string(entity); });
    write_value(b, shape, original, [&](std::string& out, Entity entity) {
        out += to_string(copy_in(copies, entity));
    });
    return a == b;
}

void write_changed_fields(std::string& out, const Shape& shape, const void* ours,
                          const void* original, const CopyMap& copies,
                          const ReferenceWriter& reference) {
    const std::span fields{shape.fields, shape.field_count};
    if (shape.kind != ShapeKind::record || shape.container != nullptr ||
        !std::ranges::all_of(fields, is_utf8, &ShapeField::name))
        return write_value(out, shape, ours, reference);
    out += '{';
    for (const ShapeField& field : fields) {
        const void* a = byte_offset(ours, field.offset);
        const void* b = byte_offset(original, field.offset);
        if (reads_alike(*field.shape, a, b, copies)) continue;
        if (out.back() != '{') out += ", ";
        write_string(out, field.name);
        write_changed_fields(out += ": ", *field.shape, a, b, copies, reference);
    }
    out += '}';
}

}  // namespace

Abridgement::Abridgement(const Contents& contents, std::function<bool(Slot)> is_written)
    : contents_(contents),
      world_(contents.world),
      is_written_(std::move(is_written)),
      outlines_(world_),
      ids_(world_) {}

std::optional<Abridgement::Entry> Abridgement::take(Slot slot) {
    if (const std::vector<CopiedNode> nodes = outlines_.of(slot); !nodes.empty()) abridge(nodes);
    auto found = entries_.extract(slot);
    return found ? std::optional{std::move(found.mapped())} : std::nullopt;
}

void Abridgement::abridge(const std::vector<CopiedNode>& nodes) {
    const auto copies = std::make_shared<CopyMap>();
    for (const CopiedNode& node : nodes) {
        // A reader copies the prefab that it finds, so the file must have all of that or none.
        if ((node.copy != none && !is_written_(node.copy)) ||
            is_written_(node.original) != is_written_(nodes[0].original))
            return;
        (*copies)[world_.handle(node.original)] =
            node.copy != none ? world_.handle(node.copy) : Entity{};
    }
    std::vector<Entry> entries(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const CopiedNode& node = nodes[i];
        if (node.copy == none) {
            entries[node.parent].removed_children.push_back(world_.handle(node.original));
            continue;
        }
        entries[i].original = node.original;
        entries[i].is_root = i == 0;
        entries[i].copies = copies;
        if (!compare(entries[i], node.copy)) return;
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        if (nodes[i].copy != none) entries_.emplace(nodes[i].copy, std::move(entries[i]));
    }
}

bool Abridgement::is_copied(const IdView& id, bool of_root) const {
    return contents_.covers(id) && !is_link(id.column) && id.column != world_.child_of() &&
           id.column != world_.prefabs() && (id.is_pair() || !is_shared(id.column)) &&
           !(of_root && !id.is_pair() && id.column == world_.names());
}

bool Abridgement::compare(Entry& entry, Slot copy) {
    std::uint64_t last_serial = 0;
    for (const IdView& theirs : ids_.of(entry.original)) {
        if (!is_copied(theirs, entry.is_root)) continue;
        const Id id = copy_in(*entry.copies, id_in(world_, theirs));
        if (id.is_pair() ? !id.relation() || !id.target() : !id.entity()) continue;
        const IdView ours = world_.find(world_.handle(copy), id);
        if (!ours) {
            entry.removed.push_back(id);
            continue;
        }
        entry.originals.emplace(id, theirs);
        if (ours.is_pair() && std::exchange(last_serial, ours.serial) > ours.serial) return false;
    }
    for (const IdView& ours : contents_.ids_of(copy)) {
        if (is_link(ours.column)) continue;
        const auto theirs = entry.originals.find(id_in(world_, ours));
        bool differs = theirs == entry.originals.end();
        if (differs && ours.is_pair() && ours.column != world_.child_of() &&
            ours.serial < last_serial)
            return false;
        if (const Shape* shape = differs ? nullptr : ours.home.value_shape()) {
            ours.with_value([&](const void* a) {
                theirs->second.with_value(
                    [&](const void* b) { differs = !reads_alike(*shape, a, b, *entry.copies); });
            });
        }
        if (differs) entry.own.push_back(ours);
    }
    return true;
}

void Abridgement::write_difference(std::string& out, const Entry& entry, const IdView& id,
                                   const ReferenceWriter& reference) const {
    const Shape& shape = *id.home.value_shape();
    const auto original = entry.originals.find(id_in(world_, id));
    id.with_value([&](const void* ours) {
        if (original == entry.originals.end()) return write_value(out, shape, ours, reference);
        original->second.with_value([&](const void* theirs) {
            write_changed_fields(out, shape, ours, theirs, *entry.copies, reference);
        });
    });
}

}  // namespace weft::detail::io
