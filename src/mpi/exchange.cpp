// The moves of an exchange, and the ghosts and events that follow them.

#include "mpi/rank.hpp"
#include "mpi/unpacking.hpp"

namespace weft::detail::mpi {
namespace {

// Calls `visit(int from, Topic, Entity, Bytes)`.
template <class Visit> void read_entries(const Received& received, Visit visit) {
    received.for_each_entry([&](int from, ByteReader& in) {
        const auto topic = in.fixed<Topic>();
        const Entity entity = in.entity();
        visit(from, topic, entity, topic != Topic::ghost_gone ? in.raw(in.number()) : Bytes{});
    });
}

}  // namespace

struct Rank::Move {
    /// The trees that will be this rank's, of which some may lie near a border.
    std::vector<Placed> roots;
    /// With their new owners.
    std::vector<std::pair<Entity, int>> leaving;
    std::vector<Entity> arriving;
    /// For the entities that were this rank's. They lie in `bodies`.
    std::vector<EventEntry> events;
    std::deque<Buffer> bodies;
};

void Rank::exchange(Operation operation) {
    Move move;
    Mail mail;
    address_events(operation, mail);
    team.attempt([&] { pack_emigrants(move, mail); });
    move_entities(move, deliver(team, std::move(mail), route(operation)));
    refresh_ghosts(operation, move);
}

void Rank::address_events(Operation operation, Mail& mail) {
    Mail to_homes;
    team.attempt([&] {
        for (const PostedEvent& event : events.collected()) {
            const std::optional<int> owner = owner_of(event.target);
            events.write(event, owner.value_or(homes.home_of(event.target)),
                         owner ? mail : to_homes);
        }
    });
    if (!are_homes_current_) return;
    const Received asked = deliver(team, std::move(to_homes), route(operation));
    team.attempt([&] {
        read_entries(asked, [&](int /*from*/, Topic /*topic*/, Entity target, Bytes body) {
            events.forward({target, body}, homes.owner_of(target), mail);
        });
    });
}

void Rank::pack_emigrants(Move& move, Mail& mail) {
    catalogue.require_sendable_trees();
    move.roots = site.list_trees(space, regions.interior());
    for (Placed& root : move.roots) site.wrap(space, root);

    Packer packer{site, catalogue, ghost_components_};
    std::vector<Slot> family;
    std::erase_if(move.roots, [&](const Placed& root) {
        const int owner = regions.owner(root.at);
        if (owner == team.rank() || !site.owns(root.entity)) return false;
        family.clear();
        site.list_family(site.view.slot(root.entity), family);
        for (const Slot slot : family) {
            const Entity entity = site.view.handle(slot);
            begin_entry(mail, owner, slot == family.front() ? Topic::tree : Topic::descendant,
                        entity)
                .text(io::as_text(packer.whole(slot)));
            move.leaving.emplace_back(entity, owner);
        }
        return true;
    });
    std::ranges::sort(move.leaving);
}

// All that can fail is done while the movers are copies at both ends. Once the ranks have agreed,
// only tags are left to remove.
void Rank::move_entities(Move& move, const Received& received) {
    team.attempt([&] {
        for (const auto& entry : move.leaving) copies.demote(entry.first);
        Unpacker unpacker{site, catalogue, copies};
        read_entries(received, [&](int /*from*/, Topic topic, Entity entity, Bytes bytes) {
            if (topic == Topic::event) {
                return move.events.push_back(
                    {entity, move.bodies.emplace_back(bytes.begin(), bytes.end())});
            }
            unpacker.unpack(entity, topic, bytes);
            move.arriving.push_back(entity);
            if (const Slot slot = site.view.slot(entity);
                topic == Topic::tree && slot != none && site.positions.has(slot))
                move.roots.push_back({entity, site.position_of(slot)});
        });
        homes.expect(move.leaving.size(), move.arriving);
    });
    try {
        team.agree();
    } catch (const Failure&) {
        for (const auto& entry : move.leaving) team.attempt([&] { copies.promote(entry.first); });
        team.drop_failure();
        throw;
    }
    events.drop_collected();
    entities_sent += move.leaving.size();
    for (const auto& [entity, owner] : move.leaving) homes.note_departure(entity, owner);
    for (const Entity entity : move.arriving) homes.note_arrival(entity);
    for (const Entity entity : move.arriving) team.attempt([&] { copies.promote(entity); });
}

void Rank::refresh_ghosts(Operation operation, const Move& move) {
    if (std::exchange(resends_, false)) {
        halo_.forget();
        copies.forget_providers();
    }
    Mail mail;
    team.attempt([&] {
        Packer packer{site, catalogue, ghost_components_};
        halo_.refresh(site, regions, packer, move.roots, mail);
        for (const EventEntry& event : move.events) {
            const auto left = std::ranges::lower_bound(move.leaving, std::pair{event.target, 0});
            const bool has_left = left != move.leaving.end() && left->first == event.target;
            const int here = site.owns(event.target) ? team.rank() : nobody;
            events.forward(event, has_left ? left->second : here, mail);
        }
    });
    const Received received = deliver(team, std::move(mail), route(operation));

    std::vector<EventEntry> arrived;
    team.attempt([&] {
        read_entries(received, [&](int /*from*/, Topic topic, Entity entity, Bytes bytes) {
            if (topic == Topic::event) arrived.push_back({entity, bytes});
        });
        Unpacker unpacker{site, catalogue, copies};
        read_entries(received, [&](int from, Topic topic, Entity entity, Bytes bytes) {
            if (topic == Topic::ghost_gone) copies.withdraw(entity, from);
            if (topic != Topic::ghost && topic != Topic::ghost_changes) return;
            unpacker.unpack(entity, topic, bytes);
            copies.provide(entity, from);
        });
        copies.tidy([&](Entity entity) { unpacker.unpack(entity, Topic::ghost, {}); });
    });
    events.hand_over(team, arrived);
    team.agree();
}

}  // namespace weft::detail::mpi
