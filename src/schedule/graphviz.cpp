#include <map>
#include <set>
#include <vector>

#include "base/utf8.hpp"
#include "schedule/scheduler.hpp"

namespace weft::detail {
namespace {

// A label is read three times over: for quotes, for escapes such as \N, and for entities.
std::string label(std::string_view text) {
    std::string out = "label=\"";
    for (const char c : valid_utf8(text)) {
        if (c == '"' || c == '\\') {
            out += {'\\', c};
        } else if (c == '&') {
            out += "&amp;";
        } else if (c == '\n') {
            out += "\\n";
        } else {
            out += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
        }
    }
    return out + '"';
}

std::string node(const SystemRecord& system) { return 's' + std::to_string(system.serial); }

void add_nodes(std::string& out, const PhaseRecord& phase) {
    for (const SystemRecord* system : phase.order) {
        out += "    " + node(*system) + " [" + label(system->name.view());
        if (system->exclusive) out += ", shape=octagon";
        if (system->parallel) out += ", peripheries=2";
        if (!system->enabled) out += ", style=dashed";
        out += "];\n";
    }
}

std::string reasons_for(const Storage& storage, const SystemRecord& earlier,
                        const SystemRecord& later, bool constrained) {
    std::string reasons;
    list_conflicts(storage, earlier.footprint, later.footprint, reasons);
    if (earlier.exclusive || later.exclusive) reasons += "exclusive\n";
    if (later.flush_first) reasons += "flush_first()\n";
    if (constrained) reasons += "before() or after()\n";
    if (later.has_opaque_condition()) reasons += "a run condition that might read anything\n";
    list_conflicts(storage, earlier.footprint, later.condition_footprint, reasons);
    return reasons;
}

/// Finds the earlier systems that each must follow, by their places in the order. It leaves out
/// those that a later write of the same thing, or a system that waits for all, already keeps apart.
class Blockers {
public:
    std::set<std::size_t> next(const SystemRecord& system, std::size_t place) {
        std::set<std::size_t> found;
        if (exclusive_) found.insert(*exclusive_);
        if (system.waits_for_all()) {
            for (std::size_t i = std::exchange(waiter_, place); i < place; ++i) found.insert(i);
        }
        find(system.footprint, found);
        find(system.condition_footprint, found);
        if (system.exclusive) {
            *this = {};
            exclusive_ = waiter_ = place;
        } else {
            note(system.footprint, place);
        }
        return found;
    }

private:
    struct Users {
        /// The last writer, or every sender of an event.
        std::vector<std::size_t> writers;
        /// Since the last write; those of the whole world start at `first_world_reader`.
        std::vector<std::size_t> readers;
        std::size_t first_world_reader = 0;
    };

    void find(const Footprint& footprint, std::set<std::size_t>& found) {
        for (const Use& use : footprint.uses) {
            if (use.writes && !use.writes_state()) continue;
            const Users& users = users_[use.thing()];
            found.insert(users.writers.begin(), users.writers.end());
            if (!use.writes) continue;
            found.insert(users.readers.begin(), users.readers.end());
            for (std::size_t i = users.first_world_reader; i < world_readers_.size(); ++i)
                found.insert(world_readers_[i]);
        }
        if (!footprint.reads_all) return;
        for (const auto& [thing, users] : users_) {
            if (thing.first != Use::Kind::event)
                found.insert(users.writers.begin(), users.writers.end());
        }
    }

    void note(const Footprint& footprint, std::size_t place) {
        for (const Use& use : footprint.uses) {
            Users& users = users_[use.thing()];
            if (use.writes_state()) users = {{}, {}, world_readers_.size()};
            (use.writes ? users.writers : users.readers).push_back(place);
        }
        if (footprint.reads_all) world_readers_.push_back(place);
    }

    std::map<Use::Thing, Users> users_;
    std::vector<std::size_t> world_readers_;
    /// The last exclusive system, and the last that waited for all.
    std::optional<std::size_t> exclusive_;
    std::size_t waiter_ = 0;
};

void add_arrows(std::string& out, const Storage& storage, const PhaseRecord& phase) {
    Blockers blockers;
    std::map<const SystemRecord*, std::size_t> places;
    for (const SystemRecord* later : phase.order) {
        std::set<std::size_t> constrained;
        for (const SystemRecord* earlier : later->predecessors) constrained.insert(places[earlier]);
        std::set<std::size_t> sources = blockers.next(*later, places.size());
        sources.insert(constrained.begin(), constrained.end());
        for (const std::size_t place : sources) {
            const SystemRecord& earlier = *phase.order[place];
            std::string reasons =
                reasons_for(storage, earlier, *later, constrained.contains(place));
            reasons.pop_back();
            out += "    " + node(earlier) + " -> " + node(*later) + " [" + label(reasons) + "];\n";
        }
        places.emplace(later, places.size());
    }
}

}  // namespace

std::string to_graphviz(const Scheduler& scheduler) {
    std::string out = "digraph schedule {\n  compound=true;\n  node [shape=box];\n";
    const PhaseRecord* previous = nullptr;
    const auto cluster = [](const PhaseRecord& phase) {
        return "cluster_" + node(*phase.order[0]);
    };
    for (const PhaseRecord* phase : scheduler.phases) {
        if (phase->order.empty()) continue;
        const char* rate = phase->fixed != nullptr ? " (fixed step)" : "";
        out += "  subgraph " + cluster(*phase) + " {\n    " +
               label(std::string{phase->name.view()} + rate) + ";\n";
        add_nodes(out, *phase);
        add_arrows(out, scheduler.state, *phase);
        out += "  }\n";
        if (previous != nullptr) {
            out += "  " + node(*previous->by_wave[previous->by_wave.size() - 1]) + " -> " +
                   node(*phase->by_wave[0]) + " [ltail=" + cluster(*previous) +
                   ", lhead=" + cluster(*phase) + ", minlen=2, style=bold];\n";
        }
        previous = phase;
    }
    return out + "}\n";
}

}  // namespace weft::detail
