#include "mpi/packing.hpp"

#include "doors/view_prefabs.hpp"

namespace weft::detail::mpi {

template <class Test> Bytes Packer::pack(Slot slot, Test is_wanted) {
    out_.clear();
    links_.clear();
    values_.clear();
    for (const IdView& id : ids_.of(slot)) {
        if (!is_simulated_id(site_.view, id) || !is_wanted(id)) continue;
        if (is_link_or_tag(id)) {
            pack_link(id);
        } else {
            values_.emplace_back(catalogue_.number(id.column), &id);
        }
    }
    std::ranges::sort(values_);
    for (const auto& entry : values_) {
        const IdView& id = *entry.second;
        out_.count(std::uint64_t{entry.first} * 2);
        id.with_value([&](const void* value) { catalogue_.encode(out_, id.home, value); });
    }
    if (links_.size() != 0) {
        out_.count(links_key(catalogue_));
        out_.text(io::as_text(links_.bytes()));
    }
    return out_.bytes();
}

void Packer::pack_link(const IdView& id) {
    links_.entity(catalogue_.to_sent(id.column.id()));
    links_.entity(id.is_pair() ? catalogue_.to_sent(site_.view.handle(id.target)) : Entity{});
    links_.byte(id.home ? 1 : 0);
    if (!id.home) return;
    links_.count(catalogue_.number(id.home));
    catalogue_.encode(links_, id.home, id.value);
}

Bytes Packer::whole(Slot slot) {
    const Entity entity = site_.view.handle(slot);
    if (const ColumnView own = site_.view.column(entity); own && bits_of(own.traits()) != 0) {
        mistake(ErrorCode::unsupported,
                "entity " + to_string(entity) +
                    " has traits as a tag or a relation, which cannot be sent. Use an entity that "
                    "has no position, and make it on every rank before the Partition.");
    }
    return pack(slot, [](const IdView& /*id*/) { return true; });
}

// A ghost lacks the pairs through which this rank's world would change it or destroy it.
Bytes Packer::ghost(Slot slot, bool is_root) {
    const WorldView world = site_.view;
    return pack(slot, [&](const IdView& id) {
        const Traits traits = id.column.traits();
        if (id.column == world.child_of()) return !is_root;
        if (is_link(id.column)) return false;
        if (id.is_pair() && (traits.symmetric || traits.on_target_destroyed == Cleanup::destroy))
            return false;
        return for_ghosts_.empty() || id.column == site_.positions ||
               id.column == disabled_column(world) ||
               std::ranges::binary_search(for_ghosts_, id.column.id());
    });
}

void write_changes(ByteWriter& out, Bytes before, Bytes now) {
    const auto next = [](ByteReader& in) {
        return in.rest().empty() ? Fact{none, {}} : Fact::read(in);
    };
    ByteReader olds{before};
    ByteReader news{now};
    for (Fact old = next(olds), fresh = next(news); old.key != none || fresh.key != none;) {
        const std::uint32_t key = std::min(old.key, fresh.key);
        if (fresh.key != key) {
            out.count(key + 1);
            out.count(0);
        } else if (old.key != key || io::as_text(old.bytes) != io::as_text(fresh.bytes)) {
            out.count(key);
            out.text(io::as_text(fresh.bytes));
        }
        if (old.key == key) old = next(olds);
        if (fresh.key == key) fresh = next(news);
    }
}

}  // namespace weft::detail::mpi
