// What is linked to an entity: as lists for its panel, and as a graph.

#include <algorithm>
#include <map>

#include "inspector/actions.hpp"

namespace weft::detail::inspector {
namespace {

constexpr std::size_t max_listed_sources = 12;
constexpr std::size_t max_counted_links = 1000;
constexpr std::size_t max_incoming_relations = 50;
/// How many of one relation's links a graph follows from its centre, and from a neighbour.
constexpr std::size_t fan_of_centre = 6;
constexpr std::size_t fan_of_neighbour = 3;
constexpr std::size_t max_nodes_in_column = 24;

struct Neighbours {
    std::vector<Entity> first;
    /// One more than the limit if there are more.
    std::size_t count = 0;

    /// False once it has seen enough.
    bool add(Entity entity, std::size_t most) {
        if (first.size() < most) first.push_back(entity);
        return ++count <= max_counted_links;
    }
};

Neighbours first_of(const Links& links, std::size_t most) {
    Neighbours found;
    for (const Entity entity : links) {
        if (!found.add(entity, most)) break;
    }
    return found;
}

void write_count(std::size_t count, Writer& out) {
    out.number("count", std::min(count, max_counted_links));
    out.flag("atLeast", count > max_counted_links);
}

// Sources stand in the columns to the left of the centre, and targets in those to its right.
class Neighbourhood {
public:
    Neighbourhood(const World& world, Entity centre, Writer& out)
        : world_(world), relations_(relations_in_use(world)), out_(out), nodes_{{centre, 0}} {
        out.list("edges", [&] {
            for (const int side : {1, -1}) expand(centre, side, fan_of_centre);
            for (std::size_t i = 1, near = nodes_.size(); i < near; ++i)
                expand(nodes_[i].entity, 2 * nodes_[i].column, fan_of_neighbour);
        });
        out.list("nodes", [&] {
            for (const Node& node : nodes_) {
                out.object(
                    {}, [&] { write_row(world, node.entity, out.number("column", node.column)); });
            }
        });
    }

private:
    struct Node {
        Entity entity;
        int column;
    };

    bool place(Entity entity, int column) {
        if (std::ranges::find(nodes_, entity, &Node::entity) != nodes_.end()) return true;
        if (sizes_[column] == max_nodes_in_column) return false;
        ++sizes_[column];
        nodes_.push_back({entity, column});
        return true;
    }

    // An edge that lacks one end stands for the links that are left out.
    void expand(Entity entity, int column, std::size_t fan) {
        const bool outward = column > 0;
        std::size_t relations_left = max_nodes_in_column;
        for (const Entity relation : relations_) {
            Neighbours found = first_of(
                outward ? world_.targets(entity, relation) : world_.sources(entity, relation), fan);
            if (found.count == 0) continue;
            if (relations_left-- == 0) return;
            const auto edge = [&](auto rest) {
                out_.object({}, [&] {
                    out_.handle("relation", relation).label("name", name_of(world_, relation));
                    out_.handle(outward ? "from" : "to", entity);
                    rest();
                });
            };
            std::size_t drawn = 0;
            for (const Entity other : found.first) {
                if (!place(other, column)) continue;
                edge([&] { out_.handle(outward ? "to" : "from", other); });
                ++drawn;
            }
            if (drawn == found.count) continue;
            edge([&] {
                out_.number("count", std::min(found.count, max_counted_links) - drawn);
                out_.flag("atLeast", found.count > max_counted_links);
            });
        }
    }

    const World& world_;
    std::vector<Entity> relations_;
    Writer& out_;
    std::vector<Node> nodes_;
    std::map<int, std::size_t> sizes_;
};

}  // namespace

void write_incoming(const World& world, Entity entity, Writer& out) {
    const WorldView view{world};
    std::size_t groups = 0;
    const auto write_group = [&](Entity relation, const Neighbours& found) {
        if (found.count == 0 || ++groups > max_incoming_relations) return;
        out.object({}, [&] {
            if (relation) out.link("relation", world, relation);
            out.flag("children", relation == view.child_of().id());
            write_count(found.count, out);
            out.list("links", [&] {
                for (const Entity source : found.first) out.link({}, world, source);
            });
        });
    };
    out.list("incoming", [&] {
        for (const Entity relation : relations_in_use(view))
            write_group(relation, first_of(world.sources(entity, relation), max_listed_sources));
        const ColumnView as_tag = view.column(entity);
        if (!as_tag) return;
        Neighbours holders;
        Slot slot = as_tag.next_holder(0);
        while (slot != none && holders.add(view.handle(slot), max_listed_sources))
            slot = as_tag.next_holder(slot + 1);
        write_group({}, holders);
    });
}

void show_graph(const World& world, Json request, Writer& out) {
    const Neighbourhood written{world, entity_member(world, request, "entity"), out};
}

}  // namespace weft::detail::inspector
