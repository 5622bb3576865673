#include "mpi/unpacking.hpp"

#include "doors/builder_live.hpp"

namespace weft::detail::mpi {
namespace {

constexpr const char* operation = "Partition::exchange";

}  // namespace

void Unpacker::unpack(Entity entity, Topic topic, Bytes facts) {
    const bool is_whole = topic != Topic::ghost_changes;
    std::optional<Bytes> links = is_whole ? std::optional{Bytes{}} : std::nullopt;
    values_.clear();
    for (ByteReader in{facts}; !in.rest().empty();) {
        const Fact fact = Fact::read(in);
        if (fact.key >= links_key(catalogue_)) {
            links = fact.bytes;
            continue;
        }
        const SharedType& type = catalogue_.types()[fact.key / 2];
        if (fact.is_gone()) {
            mirror_removal(site_.world, entity, type.column.id());
        } else {
            values_.push_back({&catalogue_, &type, fact.bytes});
        }
    }

    const bool is_new = !site_.view.alive(entity);
    copies_.open(entity, [&] { spawn(entity); });
    if (!is_new) {
        if (is_whole) remove_other_values(entity);
        for (const Incoming& value : values_)
            mirror_value(site_.world, operation, entity, value.type->column.id(), value.source());
    }
    if (!links) return;
    read_links(*links);
    if (!is_new) remove_other_links(entity, topic == Topic::tree || topic == Topic::descendant);
    set_links(entity);
}

void Unpacker::spawn(Entity entity) {
    EntityBuilder newborn{site_.world};
    newborn.mirror(site_.ghosts.id(), {});
    for (const Incoming& value : values_) newborn.mirror(value.type->column.id(), value.source());
    newborn.commit(1, nullptr, {.handles = &entity});
}

void Unpacker::remove_other_values(Entity entity) {
    unwanted_.clear();
    for (const IdView& id : ids_.of(site_.view.slot(entity))) {
        const auto is_it = [&](const Incoming& value) { return value.type->column == id.column; };
        if (!is_link_or_tag(id) && id.column != site_.ghosts && is_simulated_id(site_.view, id) &&
            std::ranges::none_of(values_, is_it))
            unwanted_.emplace_back(id.column.id());
    }
    for (const Id id : unwanted_) mirror_removal(site_.world, entity, id);
}

void Unpacker::read_links(Bytes bytes) {
    links_.clear();
    for (ByteReader in{bytes}; !in.rest().empty();) {
        const Entity first = catalogue_.from_sent(in.entity());
        const Entity target = catalogue_.from_sent(in.entity());
        const Incoming value =
            in.flag() ? Incoming{&catalogue_, &catalogue_.read_type(in), in.raw(in.number())}
                      : Incoming{};
        if (copies_.ensure(first) && (!target || copies_.ensure(target)))
            links_.push_back({target ? pair(first, target) : Id{first}, value});
    }
}

// Links can only be appended, so those that are out of order go too, and are made again. So is the
// link to a parent, whose children arrive in order. A ghost's symmetric pairs are not sent: they
// are the counterparts of this rank's own.
void Unpacker::remove_other_links(Entity entity, bool is_moving_in) {
    sorted_.clear();
    for (const Link& link : links_) sorted_.push_back(link.id);
    std::ranges::sort(sorted_);
    unwanted_.clear();
    auto next = links_.begin();
    for (const IdView& held : ids_.of(site_.view.slot(entity))) {
        if (!is_link_or_tag(held) || !is_simulated_id(site_.view, held)) continue;
        const Id id = id_of(site_.view, held);
        bool stays = std::ranges::binary_search(sorted_, id);
        if (is_symmetric(id)) {
            if (!is_moving_in) stays = site_.owns_alone(id.target());
        } else if (stays) {
            while (next != links_.end() && is_symmetric(next->id)) ++next;
            stays = next != links_.end() && next->id == id &&
                    !(is_moving_in && held.column == site_.view.child_of());
            next = stays ? next + 1 : links_.end();
        }
        if (!stays) unwanted_.push_back(id);
    }
    for (const Id id : unwanted_) {
        if (site_.view.find(entity, id)) site_.world.remove(entity, id);
    }
}

void Unpacker::set_links(Entity entity) {
    for (const Link& link : links_) {
        const bool is_held = static_cast<bool>(site_.view.find(entity, link.id));
        if (is_held && link.value.type == nullptr) continue;
        if (!is_held && is_symmetric(link.id)) {
            set_value(site_.world, operation, entity, link.id, link.value.source());
        } else {
            mirror_value(site_.world, operation, entity, link.id, link.value.source());
        }
    }
}

}  // namespace weft::detail::mpi
