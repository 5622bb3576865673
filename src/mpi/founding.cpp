// Making a partition: its options, and the entities that the worlds already have.

#include "base/reals.hpp"
#include "mpi/rank.hpp"

namespace weft::detail::mpi {
namespace {

/// A transient resource of a world that has a partition.
struct Partitioned {
    bool is_so = true;
};

// Whether every rank has the same number.
bool is_unanimous(Team& team, std::uint64_t value) {
    std::uint64_t both[] = {value, ~value};
    team.combine(Fold::greatest, std::span<std::uint64_t>{both});
    return both[0] == ~both[1];
}

}  // namespace

void require_foundable(World& world, const PositionType& position, const PartitionOptions& options,
                       int ranks) {
    const WorldView view{world};
    view.require_idle("Partition");
    const ColumnView ghosts = column_of_type(view, type_info<Ghost>);
    if (world.has_resource<Partitioned>() || (ghosts && ghosts.has_holders())) {
        mistake(ErrorCode::invalid_argument,
                "the world has a Partition already, or the ghosts of one. Use another world.");
    }
    if (declare_type(world, *position.type).traits().transient) {
        mistake(ErrorCode::unsupported, "the position " + std::string{position.type->label()} +
                                            " is transient, so it cannot be sent.");
    }
    for (const Entity id : options.ghost_components) {
        if (view.column(id) || view.alive(id)) continue;
        mistake(ErrorCode::invalid_id,
                "ghost_components has " + to_string(id) +
                    ", which is no id of this world. List ids such as world.component<T>().id().");
    }
    const Space space{options, position.dimensions};
    const double narrowest =
        Regions{space, space.even_cuts(static_cast<std::size_t>(ranks)), 0}.narrowest();
    if (narrowest < space.halo || narrowest <= 0) {
        mistake(ErrorCode::invalid_argument,
                "the halo of " + real_text(space.halo) + " is wider than a region: with " +
                    std::to_string(ranks) + " ranks, one is only " + real_text(narrowest) +
                    " across. Use a smaller halo, a larger space or fewer ranks.");
    }
}

Rank::Rank(std::shared_ptr<Team> members, World& world, const PositionType& position,
           const PartitionOptions& options)
    : owned_team(std::move(members)),
      site(world, position),
      space(options, position.dimensions),
      regions(space, space.even_cuts(static_cast<std::size_t>(team.size())), team.rank()),
      ghost_components_(options.ghost_components) {
    std::ranges::sort(ghost_components_);
}

Rank::~Rank() {
    if (is_founded_ && site.exists() && site.world.has_resource<Partitioned>())
        site.world.remove_resource<Partitioned>();
}

void Rank::found() {
    require_same_options();
    share_first_entities();
    team.attempt([&] {
        site.world.component<Partitioned>().transient();
        site.world.set_resource(Partitioned{});
        is_founded_ = true;
        site.world.set_id_range(homes.range().first, homes.range().second);
        on_restore_ = on_restore(site.world, [this] {
            is_replaced_ = true;
            events.clear();
        });
    });
    team.agree();
}

void Rank::require_same_options() {
    std::uint64_t hash = std::hash<std::string_view>{}(site.positions.name()) + space.dimensions;
    for (std::size_t d = 0; d < space.dimensions; ++d) {
        for (const double number : {space.bounds.min[d], space.bounds.max[d], space.halo})
            hash = mix(hash + std::hash<double>{}(number));
        hash += space.wrap[d] ? 1U : 0U;
    }
    for (const Entity id : ghost_components_) {
        hash += mix(is_component_id(id) ? std::hash<std::string_view>{}(site.view.column(id).name())
                                        : id.bits());
    }
    if (is_unanimous(team, hash)) return;
    mistake(ErrorCode::invalid_argument,
            "the ranks have given different options or positions. Give the same on every rank.");
}

void Rank::share_first_entities() {
    std::uint64_t hash = 0;
    std::vector<Entity> entities;
    std::vector<Placed> trees;
    team.attempt([&] {
        IdList ids{site.view};
        site.view.for_each_entity([&](Slot slot, Entity entity) {
            hash += mix(mix(entity.bits()) + site.fingerprint(ids, slot).first);
            entities.push_back(entity);
        });
        trees = site.list_trees(space, {});
        hide_from_queries(site.world, site.ghosts);
    });
    const bool beyond_first = team.agree(team.rank() != 0 && !entities.empty() ? 1 : 0) != 0;
    if (!is_unanimous(team, hash)) {
        if (!beyond_first) return;
        mistake(ErrorCode::invalid_argument,
                "the ranks have different entities already, whose handles would clash. Make the "
                "Partition before a rank spawns entities of its own.");
    }
    team.attempt([&] {
        std::vector<Slot> theirs;
        for (const Placed& root : trees) {
            if (regions.owner(space.wrapped(root.at)) != team.rank())
                site.list_family(site.view.slot(root.entity), theirs);
        }
        std::erase_if(entities,
                      [&](Entity entity) { return site.root_of(site.view.slot(entity)) != none; });
        site.common.insert(entities.begin(), entities.end());
        entities.clear();
        for (const Slot slot : theirs) entities.push_back(site.view.handle(slot));
        for (const Entity entity : entities) copies.demote(entity);
    });
}

}  // namespace weft::detail::mpi
