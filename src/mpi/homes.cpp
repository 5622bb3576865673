#include "mpi/homes.hpp"

#include "doors/view_placement.hpp"

namespace weft::detail::mpi {
namespace {

std::uint64_t whereabouts(Entity entity, int owner) {
    return static_cast<std::uint64_t>(owner) << 32U | entity.generation();
}

Entity handle_in(const HashMap::Entry& entry) {
    return {static_cast<std::uint32_t>(entry.key), static_cast<std::uint32_t>(entry.value)};
}

void tag_immigrant(World& world, Entity entity) {
    if (!world.has<Immigrant>(entity)) world.add<Immigrant>(entity);
}

}  // namespace

Homes::Homes(Site& site, Team& team)
    : site_(site),
      team_(team),
      indexes_per_rank_(first_component_index / static_cast<std::uint32_t>(team.size())) {
    listener_ = site.world.component<Immigrant>().transient().on_remove([this](Entity entity) {
        if (is_simulated(entity) && !is_home(entity) && site_.owns(entity))
            untagged_.push_back(entity);
    });
}

int Homes::home_of(Entity entity) const {
    return std::min(static_cast<int>(entity.index() / indexes_per_rank_), team_.size() - 1);
}

std::pair<std::uint32_t, std::uint32_t> Homes::range() const {
    const std::uint32_t first = indexes_per_rank_ * static_cast<std::uint32_t>(team_.rank());
    return {first,
            team_.rank() + 1 == team_.size() ? first_component_index : first + indexes_per_rank_};
}

bool Homes::is_away(Entity entity) const {
    const std::uint64_t* found = away_.find(entity.index());
    return found != nullptr && static_cast<std::uint32_t>(*found) == entity.generation();
}

bool Homes::knows_dead(Entity entity) const {
    if (site_.owns(entity)) return false;
    if (!entity || !is_simulated(entity)) return true;
    return is_home(entity) ? !is_afresh_ && !is_away(entity) : deaths_.contains(entity);
}

int Homes::owner_of(Entity entity) const {
    if (site_.owns(entity)) return team_.rank();
    return is_away(entity) ? static_cast<int>(*away_.find(entity.index()) >> 32U) : nobody;
}

std::vector<Entity> Homes::list_issued() const {
    Handles handles = PlacementView{site_.view}.handles();
    std::vector<Entity> issued = std::move(handles.free);
    // A ghost may outlast the news of its death.
    for (Slot slot = site_.ghosts.next_holder(0); slot != none;
         slot = site_.ghosts.next_holder(slot + 1))
        handles.unlisted.push_back(site_.view.handle(slot));
    for (const Entity entity : handles.unlisted) {
        if (is_home(entity) && away_.find(entity.index()) == nullptr) issued.push_back(entity);
    }
    for (const HashMap::Entry& entry : away_.entries()) {
        if (entry.key != HashMap::vacant) issued.push_back(handle_in(entry));
    }
    std::ranges::sort(issued);
    return issued;
}

void Homes::expect(std::size_t leaving, std::span<const Entity> arriving) {
    away_.reserve(away_.size() + leaving);
    for (const Entity entity : arriving) {
        if (is_home(entity)) continue;
        tag_immigrant(site_.world, entity);
        // A report is made only of an entity that this rank has by then.
        arrivals_.push_back(entity);
    }
}

void Homes::note_departure(Entity entity, int to) {
    if (is_home(entity)) away_.put(entity.index(), whereabouts(entity, to));
}

void Homes::note_arrival(Entity entity) {
    if (is_home(entity)) away_.erase(entity.index());
}

void Homes::vacate(Entity entity) {
    if (!is_home(entity)) return forget_index(site_.world, entity.index());
    if (away_.find(entity.index()) != nullptr) withhold_index(site_.world, entity.index());
}

void Homes::withhold_all() {
    for (const HashMap::Entry& entry : away_.entries()) {
        if (entry.key != HashMap::vacant) withhold_index(site_.world, handle_in(entry).index());
    }
}

void Homes::release_unless_alive(Entity last) {
    if (away_.find(last.index()) == nullptr) release_index(site_.world, last);
}

void Homes::note_deaths() {
    for (; !untagged_.empty(); untagged_.pop_back()) {
        const Entity entity = untagged_.back();
        if (site_.view.alive(entity)) {
            tag_immigrant(site_.world, entity);
        } else {
            deaths_.insert(entity);
            vacate(entity);
        }
    }
}

void Homes::start_afresh() {
    is_afresh_ = true;
    away_.clear();
    watchers_.clear();
    arrivals_.clear();
    deaths_.clear();
    untagged_.clear();
    watching_.clear();
    site_.view.for_each_entity([&](Slot /*slot*/, Entity entity) {
        if (!is_home(entity) && site_.owns_alone(entity)) arrivals_.push_back(entity);
    });
    for (const Entity entity : arrivals_) tag_immigrant(site_.world, entity);
}

void Homes::report(const std::vector<Entity>& needed, Mail& mail) {
    const auto tell = [&](News news, Entity entity) {
        ByteWriter& out = mail[home_of(entity)];
        out.fixed(news);
        out.entity(entity);
    };
    note_deaths();
    for (const Entity entity : arrivals_) {
        if (site_.owns(entity)) tell(News::arrived, entity);
    }
    // In order, as they decide which handles come next.
    for (const Entity entity : std::set<Entity>{deaths_.begin(), deaths_.end()})
        tell(News::died, entity);
    for (const Entity entity : needed) {
        if (!std::ranges::binary_search(watching_, entity)) tell(News::watch, entity);
    }
    for (const Entity entity : watching_) {
        if (!std::ranges::binary_search(needed, entity)) tell(News::unwatch, entity);
    }
    watching_ = needed;
}

// Hearing anything twice does no harm, so a failed settle() can be repeated.
void Homes::hear(int from, News news, Entity entity) {
    switch (news) {
        case News::arrived:
            if (site_.owns(site_.view.last_handle(entity.index())) ||
                (is_afresh_ && away_.find(entity.index()) != nullptr)) {
                mistake(ErrorCode::index_in_use,
                        "rank " + std::to_string(from) + " has entity " + to_string(entity) +
                            ", and another rank has one with that index. Restore all ranks "
                            "together, and leave the choice of handles to spawn().");
            }
            away_.put(entity.index(), whereabouts(entity, from));
            return withhold_index(site_.world, entity.index());
        case News::died:
            if (!is_away(entity)) return;
            away_.erase(entity.index());
            return release_index(site_.world, entity);
        case News::watch: watchers_.emplace(entity, from); return;
        case News::unwatch: watchers_.erase({entity, from}); return;
    }
}

void Homes::announce_deaths(Mail& mail) {
    std::erase_if(watchers_, [&](const std::pair<Entity, int>& watcher) {
        if (owner_of(watcher.first) != nobody) return false;
        mail[watcher.second].entity(watcher.first);
        return true;
    });
}

std::pair<std::vector<Entity>, bool> Homes::settle(const std::vector<Entity>& needed,
                                                   const Regions* route) {
    Mail reports;
    team_.attempt([&] { report(needed, reports); });
    const Received heard = deliver(team_, std::move(reports), route);

    Mail notices;
    team_.attempt([&] {
        heard.for_each_entry([&](int from, ByteReader& in) {
            const auto news = in.fixed<News>();
            hear(from, news, in.entity());
        });
        announce_deaths(notices);
    });
    const Signals any_notice = notices.empty() ? 0 : 1;
    const Received told = deliver(team_, std::move(notices), route, any_notice);

    is_afresh_ = false;
    arrivals_ = std::vector<Entity>{};
    deaths_.clear();
    std::vector<Entity> dead;
    team_.attempt([&] {
        told.for_each_entry([&](int /*from*/, ByteReader& in) { dead.push_back(in.entity()); });
    });
    return {std::move(dead), told.signals != 0};
}

}  // namespace weft::detail::mpi
