// Makes a checked delta's changes. Listeners and the replica's own cascades may do anything in
// between, so each step looks before it acts. What listeners were told cannot be taken back, so
// after one has thrown the only state that agrees with the sender is the finished one.

#include <deque>
#include <exception>

#include <weft/io.hpp>

#include "doors/builder_live.hpp"
#include "io/container.hpp"
#include "io/delta/plan.hpp"
#include "io/loader.hpp"

namespace weft {
namespace detail::io {
namespace {

struct DecodeChange {
    void operator()(void* value) const {
        ByteReader from{change->value};
        parser->value(from, change->saved, change->home, value);
    }
    Parser* parser;
    const Change* change;
};

bool is_birth_part(const Change& change) {
    return !change.id.is_pair() && is_component_id(change.id.entity());
}

class Applier {
public:
    Applier(World& world, Parser& parser) : world_(world), parser_(parser) {}

    void apply(const DeltaPlan& plan) {
        // Removals come first, so that no survivor is caught in a cascade that it escaped at the
        // sender.
        for (const Change& change : plan.removed) {
            if (is_usable(change.entity))
                step([&] { mirror_removal(world_, change.entity, change.id); });
        }
        for (const Entity entity : plan.destroyed) {
            if (is_usable(entity)) step([&] { world_.destroy(entity); });
        }
        // An entity is born with its components, so that it is placed beside its like.
        std::unordered_map<Entity, std::vector<const Change*>> births;
        for (const Entity entity : plan.spawned) births[entity];
        std::vector<const Change*> later;
        for (const Change& change : plan.set) {
            const auto birth = is_birth_part(change) ? births.find(change.entity) : births.end();
            (birth != births.end() ? birth->second : later).push_back(&change);
        }
        for (const Entity entity : plan.spawned) step([&] { spawn_with(entity, births[entity]); });
        for (const Change* change : later) step([&] { set(*change); });

        for (const ColumnView column : plan.removed_resources) {
            if (column.resource() != nullptr) remove_resource(world_, column);
        }
        for (const Change& change : plan.set_resources) {
            Filler filler{change.home, DecodeChange{&parser_, &change}};
            set_resource(world_, change.home, filler.source());
        }
    }
    void rethrow() const {
        if (first_failure_) std::rethrow_exception(first_failure_);
    }

private:
    // Keeps what a listener throws for the end. Without memory or a value there is no going on.
    template <class Action> void step(Action action) {
        try {
            return action();
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const Refusal&) {
            throw;
        } catch (const Error& error) {
            if (error.code() == ErrorCode::out_of_memory) throw;
            keep_failure();
        } catch (...) {
            keep_failure();
        }
    }
    void keep_failure() {
        if (!first_failure_) first_failure_ = std::current_exception();
    }

    [[nodiscard]] bool is_usable(Entity entity) const {
        return world_.alive(entity) && !world_.being_destroyed(entity);
    }

    void spawn_with(Entity entity, const std::vector<const Change*>& changes) {
        fillers_.clear();
        EntityBuilder newborn{world_};
        for (const Change* change : changes) {
            fillers_.emplace_back(change->home, DecodeChange{&parser_, change});
            newborn.mirror(change->id, fillers_.back().source());
        }
        newborn.commit(1, nullptr, {.handles = &entity});
    }

    void set(const Change& change) {
        const Id id = change.id;
        if (!is_usable(change.entity) ||
            !(id.is_pair() ? is_usable(id.relation()) && is_usable(id.target())
                           : is_usable(id.entity())))
            return;
        Filler filler{change.home, DecodeChange{&parser_, &change}};
        mirror_value(world_, "apply_delta", change.entity, id, filler.source());
    }

    World& world_;

    Parser& parser_;
    std::deque<Filler<DecodeChange>> fillers_;

    std::exception_ptr first_failure_;
};

}  // namespace
}  // namespace detail::io

Result apply_delta(World& replica, std::span<const std::byte> delta, const Limits& limits) {
    using namespace detail::io;
    detail::WorldView{replica}.require_idle("apply_delta");
    const LoadOptions options{.unknown = Unknown::refuse, .limits = limits};
    Reading reading{options, Unknown::refuse};
    std::vector<std::byte> unpacked;
    std::optional<Parser> parser;
    DeltaPlan plan;
    Result checked = attempt("delta", [&] {
        plan = read_delta(
            parser.emplace(unseal(Content::delta, delta, limits, unpacked), replica, reading));
        return Result{};
    });
    if (!checked) return checked;
    reading.refund();
    // Only a codec that refuses what it has just accepted can fail now.
    Applier applier{replica, *parser};
    or_error(replica, "apply_delta", [&] { applier.apply(plan); });
    applier.rethrow();
    return reading.finish();
}

}  // namespace weft
