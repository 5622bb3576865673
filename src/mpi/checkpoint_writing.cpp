#include "io/save/format.hpp"
#include "io/type_list.hpp"
#include "mpi/checkpoint_format.hpp"

namespace weft::detail::mpi {
namespace {

void write_entities(ByteWriter& out, std::span<const Entity> entities) {
    out.count(entities.size());
    for (const Entity entity : entities) out.entity(entity);
}

class PartWriter {
public:
    explicit PartWriter(const io::Contents& contents)
        : contents_(contents), world_(contents.world), out_(contents) {}

    ByteWriter write(const PartContents& part) {
        for (const Slot slot : part.slots) write_values(slot);
        write_traits();
        write_links();
        write_common(part.is_common);
        out_.body.count(part.events.size());
        for (const PostedEvent& event : part.events) write_event(event);

        ByteWriter payload;
        payload.count(checkpoint_version);
        write_roster(payload);
        write_entities(payload, part.issued);
        payload.raw(out_.finish().bytes());
        return payload;
    }

private:
    void write_values(Slot slot) {
        const Entity entity = world_.handle(slot);
        kind_.clear();
        for (const IdView& id : contents_.ids_of(slot)) {
            if (is_link_or_tag(id) || is_component_id(entity)) {
                links_.push_back(id);
            } else {
                kind_.push_back(out_.type(id.column.id()));
                out_.value(id);
            }
        }
        if (is_component_id(entity)) return;
        entities_.push_back(entity);
        kinds_of_.push_back(kinds_.try_emplace(kind_, kinds_.size()).first->second);
    }

    void write_links() {
        std::ranges::sort(links_, {}, [](const IdView& link) {
            return std::tuple{link.serial, link.holder, link.column.id()};
        });
        out_.body.count(links_.size());
        for (const IdView& link : links_) {
            const Entity target = link.is_pair() ? world_.handle(link.target) : Entity{};
            for (const Entity entity : {world_.handle(link.holder), link.column.id(), target}) {
                out_.entity(entity);
                if (entity && is_simulated(entity)) named_.push_back(entity);
            }
            out_.value(link);
        }
    }

    void write_traits() {
        std::vector<Entity> chosen = entities_;
        std::erase_if(chosen, [&](Entity entity) {
            const ColumnView column = world_.column(entity);
            return !column || bits_of(column.traits()) == 0;
        });
        out_.body.count(chosen.size());
        for (const Entity entity : chosen) {
            out_.entity(entity);
            out_.body.count(bits_of(world_.traits(entity)));
        }
    }

    void write_common(bool is_common) {
        const auto resources = is_common ? contents_.resources : std::vector<ColumnView>{};
        out_.body.count(resources.size());
        for (const ColumnView column : resources) {
            out_.body.count(out_.type(column.id()));
            out_.value(column, column.resource());
        }
        io::write_clocks(out_, is_common ? pending_times(world_) : std::vector<PendingTime>{});
    }

    void write_event(const PostedEvent& event) {
        const ColumnView type = column_of_type(world_, *event.type);
        out_.body.entity(event.target);
        out_.body.byte(event.is_to_emit ? 1 : 0);
        out_.body.count(out_.type(type.id()));
        out_.value(type, event.value.get());
    }

    void write_roster(ByteWriter& out) {
        std::vector<const std::vector<std::uint32_t>*> kinds(kinds_.size());
        for (const auto& [types, number] : kinds_) kinds[number] = &types;
        out.count(kinds.size());
        for (const auto* types : kinds) {
            out.count(types->size());
            for (const std::uint32_t type : *types) out.count(type);
        }
        out.count(entities_.size());
        for (std::size_t i = 0; i < entities_.size(); ++i) {
            out.entity(entities_[i]);
            out.count(kinds_of_[i]);
        }
        std::vector<Entity> outsiders;
        if (!named_.empty()) std::ranges::sort(entities_);
        std::ranges::sort(named_);
        named_.erase(std::unique(named_.begin(), named_.end()), named_.end());
        std::ranges::set_difference(named_, entities_, std::back_inserter(outsiders));
        write_entities(out, outsiders);
    }

    const io::Contents& contents_;
    WorldView world_;
    io::Writer out_;
    std::vector<Entity> entities_;
    /// A kind is a list of components, as positions in the table.
    std::map<std::vector<std::uint32_t>, std::size_t> kinds_;
    std::vector<std::size_t> kinds_of_;
    std::vector<std::uint32_t> kind_;
    std::vector<IdView> links_;
    std::vector<Entity> named_;
};

}  // namespace

ByteWriter write_part(const io::Contents& contents, const PartContents& part) {
    return PartWriter{contents}.write(part);
}

ByteWriter Manifest::write() const {
    ByteWriter out;
    out.count(checkpoint_version);
    out.count(serial);
    out.byte(dimensions == 3 ? 1 : 0);
    for (std::size_t d = 0; d < dimensions; ++d) {
        out.fixed(bounds.min[d]);
        out.fixed(bounds.max[d]);
    }
    out.fixed(common);
    out.count(parts.size());
    for (std::size_t rank = 0; rank < parts.size(); ++rank) {
        out.count(cuts[rank].axis);
        out.fixed(cuts[rank].at);
        out.count(parts[rank].size());
        for (const std::uint64_t hash : parts[rank]) out.fixed(hash);
    }
    return out;
}

}  // namespace weft::detail::mpi
