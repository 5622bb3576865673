#include "schedule/footprint.hpp"

#include <algorithm>

namespace weft::detail {
namespace {

std::string spell_use(const Storage& storage, const Use& use) {
    const char* kind = use.kind == Use::Kind::resource ? "resource "
                       : use.kind == Use::Kind::event  ? "event "
                                                       : "";
    return kind + spell(storage, key_of(use.id));
}

bool reads_above(const Term& term) {
    return term.test == Test::parent_holds || term.test == Test::ancestor_holds;
}

void note_reason(std::string& reasons, const Storage& storage, const Use& use, const char* how) {
    const std::string line = spell_use(storage, use) + ": " + how + "\n";
    if (("\n" + reasons).find("\n" + line) == std::string::npos) reasons += line;
}

}  // namespace

void Footprint::clear() {
    uses.clear();
    reads_all = false;
}

void Footprint::add(const QuerySpec& spec, bool own) {
    for (const Term& term : spec.terms()) {
        if (term.access == Access::none && term.reader == nullptr) continue;
        uses.push_back({Use::Kind::component, term.access == Access::write,
                        own && !reads_above(term), resolve(spec.storage(), term.key).first});
    }
}

void Footprint::add(const Storage& storage, std::span<const Parameter> parameters) {
    for (const Parameter& parameter : parameters) {
        reads_all |= parameter.need == Need::const_world;
        if (parameter.key == nullptr) continue;
        const bool is_component = parameter.need == Need::lookup || parameter.need == Need::index;
        const bool is_event = parameter.need == Need::inbox || parameter.need == Need::outbox;
        const Use::Kind kind = is_component ? Use::Kind::component
                               : is_event   ? Use::Kind::event
                                            : Use::Kind::resource;
        uses.push_back({kind, parameter.writes, false, resolve(storage, *parameter.key).first});
    }
}

void list_conflicts(const Storage& storage, const Footprint& earlier, const Footprint& later,
                    std::string& reasons) {
    const auto forbid = [&](const Use& use, const char* how) {
        note_reason(reasons, storage, use, how);
    };
    for (const Use& first : earlier.uses) {
        if (later.reads_all && first.writes_state()) forbid(first, "write, then const World&");
        for (const Use& second : later.uses) {
            if (first.thing() != second.thing() || (!first.writes && !second.writes)) continue;
            if (first.kind != Use::Kind::event) {
                forbid(first, !first.writes   ? "read, then write"
                              : second.writes ? "write, then write"
                                              : "write, then read");
            } else if (!second.writes) {
                forbid(first, "send, then receive");
            }
        }
    }
    for (const Use& second : later.uses) {
        if (earlier.reads_all && second.writes_state()) forbid(second, "const World&, then write");
    }
}

std::string why_it_races(const Storage& storage, const Footprint& footprint) {
    for (const Use& write : footprint.uses) {
        if (!write.writes_state()) continue;
        const auto reaches_others = [&](const Use& use) {
            return !use.own && use.thing() == write.thing();
        };
        if (!write.own) {
            return "every call could write the same " + spell_use(storage, write) +
                   ". Make that parameter const and send an event or a command instead, or drop "
                   "parallel().";
        }
        if (footprint.reads_all || std::ranges::any_of(footprint.uses, reaches_others)) {
            return "it writes each entity's " + spell_use(storage, write) +
                   " and reads other entities' too. Write to a second component, or drop "
                   "parallel().";
        }
    }
    return {};
}

std::string why_unsplittable(const QuerySpec& spec) {
    const Storage& storage = spec.storage();
    for (const Term& read : spec.terms()) {
        if (!reads_above(read)) continue;
        for (const Term& write : spec.terms()) {
            if (write.access != Access::write || write.key.first != read.key.first) continue;
            return "it writes each entity's " + spell(storage, write.key) + " and reads " +
                   (read.test == Test::parent_holds ? "its parent's" : "an ancestor's") +
                   " too. Run it on one thread, with parents_first().";
        }
    }
    if (spec.flags.parents_first)
        return "parents_first() promises an order, which threads would not keep. Drop one of them.";
    return {};
}

}  // namespace weft::detail
