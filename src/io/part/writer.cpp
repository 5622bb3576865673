#include <map>

#include "doors/view_placement.hpp"
#include "io/part/format.hpp"
#include "io/type_list.hpp"

namespace weft::detail::io {
namespace {

class PartWriter {
public:
    explicit PartWriter(WorldPart& part)
        : part_(part), world_(part.world), contents_(world_, part.slots()), out_(contents_) {
        out_.ordinary = [this](Entity entity) { return part_.mention(entity); };
    }

    ByteWriter write(Result& result) {
        contents_.note_unloadable(result);
        write_entities();
        write_holdings();
        const ByteWriter rest = std::exchange(out_.body, {});
        const std::vector<Outsider> outsiders = part_.outsiders(rest.bytes());
        out_.body.count(outsiders.size());
        for (const Outsider& outsider : outsiders) {
            out_.body.entity(outsider.anchor.entity);
            out_.body.fixed(outsider.anchor.number);
            out_.body.text(outsider.path);
            out_.body.byte(outsider.in_prefab ? 1 : 0);
        }
        out_.body.raw(rest.bytes());
        return out_.finish();
    }

private:
    void write_entities() {
        std::vector<std::string_view> pools;
        std::map<std::string_view, std::size_t> numbers;
        ByteWriter entities;
        for (const Slot slot : part_.slots()) {
            const Entity entity = world_.handle(slot);
            std::size_t pool = 0;
            if (const GroupView host = PlacementView{world_}.host(slot / page_slots);
                host.is_pool()) {
                const auto [found, added] = numbers.try_emplace(host.name(), pools.size() + 1);
                if (added) pools.push_back(host.name());
                pool = found->second;
            }
            entities.entity(entity);
            entities.count(pool);
            entities.count(bits_of(world_.traits(entity)));
        }
        out_.body.count(pools.size());
        for (const std::string_view name : pools) out_.body.text(name);
        out_.body.count(part_.slots().size());
        out_.body.raw(entities.bytes());
    }

    void write_holdings() {
        std::unordered_map<Entity, std::vector<std::uint32_t>> holders;
        std::vector<IdView> links;
        for (std::uint32_t position = 0; position < part_.slots().size(); ++position) {
            for (const IdView& id : contents_.ids_of(part_.slots()[position]))
                id.is_pair() ? links.push_back(id) : holders[id.column.id()].push_back(position);
        }
        out_.body.count(holders.size());
        for (const ColumnView column : contents_.columns) {
            const auto found = holders.find(column.id());
            if (found == holders.end()) continue;
            out_.entity(column.id());
            out_.body.count(found->second.size());
            std::uint32_t next = 0;
            for (const std::uint32_t position : found->second) {
                out_.body.count(position - std::exchange(next, position + 1));
                out_.value(plain_id(column, part_.slots()[position]));
            }
        }
        std::ranges::sort(links, {}, &IdView::serial);
        out_.body.count(links.size());
        for (const IdView& link : links) {
            out_.entity(link.column.id());
            out_.body.count(part_.position(link.holder));
            out_.entity(world_.handle(link.target));
            out_.value(link);
        }
    }

    WorldPart& part_;
    WorldView world_;
    Contents contents_;
    Writer out_;
};

}  // namespace

ByteWriter write_part(WorldPart& part, Result& result) { return PartWriter{part}.write(result); }

}  // namespace weft::detail::io
