// An operation that records commands and applies them.

#include <algorithm>

#include "driver.hpp"
#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

/// One buffer. Before each command it queues a callback that makes the same change in the
/// reference, so that the two keep in step while the buffer is applied.
class Script {
public:
    explicit Script(Driver& d)
        : d_(d), commands_(d.world), owning_(d.world.component<test::Owning>().id()) {}

    void record_one() {
        const std::size_t how = d_.choices.below(11);
        const int value = d_.pick_value();
        if (how < 2) {
            Entity* handle = &spawned_.emplace_back();
            expect("spawn", {}, {}, [this, value, handle] {
                birth_ = {handle, value};
                return Outcome::yes;
            });
            pending_ = commands_.spawn(test::make<test::Owning>(value));
            commands_.then(pending_, [this](World&, Entity entity) { d_.witness(entity); });
            return;
        }
        const bool fresh = !spawned_.empty() && d_.choices.one_in(2);
        const Entity known = d_.pick_entity();
        const Entity* subject = fresh ? &spawned_.back() : &known_.emplace_back(known);
        if (fresh) {
            record_change(how, pending_, subject, value);
        } else {
            record_change(how, known, subject, value);
        }
    }

    void apply() {
        commands_.run([this](World&) { check_refusal(); });
        Call call{"apply", {}, {}, [] { return Outcome::unspecified; }, nullptr, Call::sequence};
        call.birth = [this](Entity entity) {
            if (birth_.first == nullptr) return;
            *std::exchange(birth_.first, nullptr) = entity;
            d_.reference.spawn(entity);
            d_.reference.set(entity, owning_, birth_.second);
        };
        call.run = [this] {
            try {
                commands_.apply();
            } catch (const Error&) {
                d_.check(d_.loosened() || refusal_due_, "a command should have succeeded");
                throw;
            }
            d_.check(commands_.empty(), "apply() left commands behind");
            return true;
        };
        d_.perform(call);
    }

private:
    template <class Subject>
    void record_change(std::size_t how, Subject subject, const Entity* handle, int value) {
        Reference& reference = d_.reference;
        if (how >= 8) return record_typed(how, subject, handle, value);
        const Id id = how == 3 ? Id{} : how == 4 ? Id{owning_} : d_.pick_held(*handle);
        if (how != 3 && !reference.usable(id)) return;
        if (how == 3) {
            expect("destroy", handle, id,
                   [&reference, handle] { return reference.destroy(*handle); });
            commands_.destroy(subject);
        } else if (how == 2) {
            expect("remove", handle, id,
                   [&reference, handle, id] { return reference.remove(*handle, id); });
            commands_.remove(subject, id);
        } else if (!reference.has_value(id)) {
            expect("add", handle, id,
                   [&reference, handle, id] { return reference.add(*handle, id); });
            commands_.add(subject, id);
        } else {
            expect("set", handle, id,
                   [&reference, handle, id, value] { return reference.set(*handle, id, value); });
            const auto object = test::make<test::Owning>(value);
            how == 4 ? commands_.set(subject, object) : commands_.set_raw(subject, id, &object);
        }
    }

    template <class Subject>
    void record_typed(std::size_t how, Subject subject, const Entity* handle, int value) {
        Reference& reference = d_.reference;
        if (how == 8) {
            expect("clear", handle, {}, [&reference, handle] { return reference.clear(*handle); });
            commands_.clear(subject);
        } else if (how == 9) {
            expect("update", handle, owning_, [&reference, handle, value, id = owning_] {
                const int old = reference.has(*handle, id) ? reference.value(*handle, id) : 0;
                return reference.set(*handle, id, old + value);
            });
            commands_.update<test::Owning>(
                subject, [value](test::Owning& held) { held.negated = -(held.value += value); });
        } else {
            const Id id = pair(d_.world.component<test::Aims>().id(), d_.pick_entity());
            expect("set", handle, id,
                   [&reference, handle, id, value] { return reference.set(*handle, id, value); });
            commands_.set(subject, id.target(), test::make<test::Aims>(value));
        }
    }

    /// `subject` is null for a spawn.
    void expect(const std::string& verb, const Entity* subject, Id id,
                const std::function<Outcome()>& predict) {
        commands_.run([this, verb, subject, id, predict](World&) {
            check_refusal();
            const Entity entity = subject != nullptr ? *subject : Entity{};
            d_.log(verb + " " + to_string(entity) + " " + d_.name(id));
            const bool skipped = subject != nullptr && (!d_.reference.alive(entity) ||
                                                        (id != Id{} && !d_.reference.usable(id)));
            d_.amend({entity}, id, [&] {
                refusal_due_ = !skipped && predict() == Outcome::error;
                if (skipped && verb != "remove" && is_orphaned(subject, id))
                    d_.reference.destroy(entity);
            });
        });
    }

    /// Whether the subject is a Pending that was to be linked to a dead target that it dies with.
    [[nodiscard]] bool is_orphaned(const Entity* subject, Id id) const {
        const Reference& reference = d_.reference;
        return std::ranges::any_of(spawned_, [&](const Entity& own) { return &own == subject; }) &&
               reference.alive(*subject) && id.is_pair() && id.target() && id.target() != any &&
               reference.alive(id.relation()) &&
               reference.traits.at(id.relation()).dies_with_target;
    }

    void check_refusal() {
        d_.check(d_.loosened() || !refusal_due_, "a command should have been an error");
    }

    Driver& d_;
    Commands commands_;
    Entity owning_;
    /// The subjects of the commands. Those of spawns are filled in as they show.
    std::deque<Entity> known_, spawned_;
    Pending pending_;
    /// Where the handle of the spawn under way goes, and its value.
    std::pair<Entity*, int> birth_{};
    bool refusal_due_ = false;
};

}  // namespace

void apply_commands(Driver& d) {
    Script script{d};
    for (std::size_t count = 1 + d.choices.below(6); count > 0; --count) script.record_one();
    // Otherwise the buffer is dropped, with its values.
    if (!d.choices.one_in(8)) script.apply();
}

}  // namespace weft::model
