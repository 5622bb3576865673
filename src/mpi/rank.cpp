// What comes before the moves of an exchange: agreeing on types and deaths, and moving borders.

#include "mpi/rank.hpp"

#include <cmath>

#include "base/reals.hpp"
#include "mpi/bisection.hpp"

namespace weft::detail::mpi {
namespace {

constexpr Signals any_operation = 0xFF;
constexpr Signals types_changed = 0x100;
constexpr Signals world_replaced = 0x200;
constexpr Signals homes_needed = 0x400;

/// How long reports to the homes wait, if no rank needs them.
constexpr std::uint32_t most_unsettled_exchanges = 64;

}  // namespace

const char* name_of(Operation operation) {
    constexpr const char* names[] = {"Partition", "exchange", "rebalance", "save",
                                     "load",      "sum",      "size",      "checksum"};
    return names[static_cast<std::size_t>(operation)];
}

void Rank::require_idle(Operation operation) const {
    site.view.require_idle(name_of(operation));
    if (can_queue_events(site.view)) return;
    mistake(ErrorCode::locked,
            "it was called inside a system that is not exclusive, or that has an Inbox or an "
            "Outbox. Call it between steps.");
}

Signals Rank::begin(Operation operation, Signals signals) {
    signals = team.agree(signals | Signals{1} << static_cast<unsigned>(operation));
    if (std::has_single_bit(signals & any_operation)) return signals;
    std::string calls;
    for (const std::uint32_t bit : SetBits{signals & any_operation})
        calls += std::string{calls.empty() ? "" : " and "} + name_of(Operation(bit)) + "()";
    mistake(ErrorCode::invalid_argument,
            "the ranks are in different calls: " + calls + ". Make the same ones on every rank.");
}

std::optional<int> Rank::owner_of(Entity entity) const {
    if (site.owns(entity)) return site.is_common(entity) ? 0 : team.rank();
    if (const int provider = copies.provider_of(entity); provider != nobody) return provider;
    if (homes.knows_dead(entity)) return nobody;
    return std::nullopt;
}

Signals Rank::list_needs() {
    events.collect();
    copies.require_no_adoptions();
    const Signals types = catalogue.is_outdated() ? types_changed : 0;
    if (is_replaced_ || is_unsure_)
        return types | homes_needed | (is_replaced_ ? world_replaced : 0);
    copies.require_untouched();
    homes.note_deaths();
    const bool is_far = std::ranges::any_of(
        events.collected(), [&](const PostedEvent& event) { return !owner_of(event.target); });
    const bool is_due = ++unsettled_exchanges_ >= most_unsettled_exchanges;
    const bool has_far_pairs = homes.is_watching() || !copies.list_needed().empty();
    return types | (is_far || is_due || has_far_pairs ? homes_needed : 0);
}

void Rank::prepare(Operation operation) {
    Signals signals = 0;
    team.attempt([&] {
        require_idle(operation);
        signals = list_needs();
    });
    signals = begin(operation, signals);
    is_replaced_ |= (signals & world_replaced) != 0;
    are_homes_current_ = (signals & homes_needed) != 0;
    if ((signals & types_changed) != 0) {
        resends_ = true;
        catalogue.agree(team);
    }
    if (is_replaced_ || is_unsure_) {
        resends_ = true;
        team.attempt([&] {
            copies.recover();
            homes.forget_watches();
            is_replaced_ ? homes.start_afresh() : homes.withhold_all();
        });
    }
    if (are_homes_current_) settle(operation);
    is_replaced_ = is_unsure_ = false;
}

// A death can cause others, on other ranks.
void Rank::settle(Operation operation) {
    for (bool again = true; again;) {
        std::vector<Entity> needed;
        team.attempt([&] { needed = copies.list_needed(); });
        const auto [dead, any_dead] = homes.settle(needed, route(operation));
        for (const Entity entity : dead) team.attempt([&] { copies.bury(entity); });
        again = any_dead;
    }
    unsettled_exchanges_ = 0;
    require_symmetry();
}

void Rank::require_symmetry() {
    for (const SharedType& type : catalogue.types()) {
        if (!type.symmetric) continue;
        if (team.combined(Fold::sum, type.column ? copies.imbalance(type.column) : 0) == 0)
            continue;
        mistake(ErrorCode::locked,
                "a pair of the symmetric relation " + type.name +
                    " has been added to a ghost or removed from one, which its owner would never "
                    "know. Undo that, or make the same change on both ranks before they exchange.");
    }
}

void Rank::set_regions(Cuts cuts) {
    regions = Regions{space, std::move(cuts), team.rank()};
    resends_ = true;
}

void Rank::move_borders(const std::function<double(Entity)>& weight) {
    std::vector<WeightedPoint> points;
    team.attempt([&] {
        const std::vector<Placed> roots = site.list_trees(space, {});
        points.reserve(roots.size());
        std::vector<Slot> family;
        for (const Placed& root : roots) {
            family.clear();
            if (!weight) site.list_family(site.view.slot(root.entity), family);
            const double load = weight ? weight(root.entity) : static_cast<double>(family.size());
            if (!(load >= 0) || !std::isfinite(load)) {
                mistake(ErrorCode::invalid_argument, "entity " + to_string(root.entity) +
                                                         " has the weight " + real_text(load) +
                                                         ". Give a finite one, of 0 or more.");
            }
            points.push_back({space.wrapped(root.at), load});
        }
    });
    team.agree();
    Cuts cuts = bisect(team, space, regions.cuts(), std::move(points));
    if (!cuts.empty()) set_regions(std::move(cuts));
}

}  // namespace weft::detail::mpi
