#include "driver.hpp"

#include <cstdio>
#include <cstdlib>
#include <new>

#include "operations.hpp"
#include "support/components.hpp"

namespace weft::model {
namespace {

struct ListenerFailure {};

WorldOptions options_from(std::uint64_t bits, Allocator& allocator) {
    WorldOptions options;
    options.allocator = &allocator;
    options.strict = bits % 4 == 3;
    if (bits / 4 % 4 == 3) options.max_generation = 3;
    return options;
}

/// Whether the journal changes no survivor, which would lose its ids one at a time.
bool dies_alone(const std::vector<Change>& journal) {
    std::set<Entity> survivors;
    for (const Change& change : journal) {
        if (change.kind == Change::removed) survivors.insert(change.entity);
        if (change.kind == Change::died) survivors.erase(change.entity);
    }
    return survivors.empty();
}

}  // namespace

template <class T>
Entity Driver::declare(const char* name, const test::Access& access, bool relation) {
    const Entity id = world.component<T>().id();
    (relation ? relations_ : components_).push_back({id, name, &access});
    reference.traits[id] = {.has_value = !std::is_empty_v<T>, .permanent = true};
    return id;
}

Driver::Driver(std::uint64_t bits) : options(options_from(bits, allocator)), world(options) {
    using namespace test;
    // Most worlds are small and quick. The others get common ids, and more than one page.
    const std::uint64_t size = bits / 16 % 16;
    capacity = size == 15 ? 1300 : size >= 13 ? 400 : size >= 6 ? 60 : 8;
    reference.strict = options.strict;

    declare<Paged>("Paged", typed<Paged>(), false);
    declare<Owning>("Owning", typed<Owning>(), false);
    declare<Sparse>("Sparse", typed<Sparse>(), false);
    declare<Split>("Split", typed<Split>(), false);
    declare<SparseOwning>("SparseOwning", typed<SparseOwning>(), false);
    declare<Frozen>("Frozen", typed<Frozen>(), false);
    declare<Enemy>("Enemy", untyped(), false);
    reference.disabled = declare<Disabled>("Disabled", untyped(), false);
    reference.prefab = declare<Prefab>("Prefab", untyped(), false);

    reference.child_of = declare<ChildOf>("ChildOf", typed_pair<ChildOf>(), true);
    reference.traits[reference.child_of].exclusive = true;
    reference.traits[reference.child_of].dies_with_target = true;
    declare<Likes>("Likes", typed_pair<Likes>(), true);
    declare<Owes>("Owes", typed_pair<Owes>(), true);
    reference.traits[declare<Aims>("Aims", typed_pair<Aims>(), true)].exclusive = true;
    world.component<Aims>().exclusive();
    reference.traits[declare<DockedAt>("DockedAt", untyped(), true)].dies_with_target = true;
    world.component<DockedAt>().on_target_destroyed(Cleanup::destroy);

    if (bits / 4096 % 2 == 1) {
        for (const Entity id : {world.component<Likes>().id(), world.component<Owes>().id()})
            reference.traits[world.component(id).transitive().id()].transitive = true;
    }
    if (bits / 8192 % 4 == 3) {
        for (const Entity id : {world.component<Owes>().id(), world.component<Aims>().id(),
                                world.component<DockedAt>().id()})
            reference.traits[world.component(id).symmetric().id()].symmetric = true;
    }

    // A chain through every layout, which ends in a cycle.
    if (bits / 1024 % 4 == 3) {
        const auto require = [&](std::size_t component, std::size_t required) {
            world.component(components_[component].id).require(components_[required].id);
            reference.requirements.emplace(components_[component].id, components_[required].id);
        };
        require(0, 2);
        require(0, 5);
        require(2, 1);
        require(1, 3);
        require(3, 1);
    }

    // With many cascading relations, a dying entity's dependants are searched for in another way.
    for (int i = 0; i < (bits >> 61U == 7 ? 9 : 0); ++i) {
        world.component(world.define({.name = "Unused" + std::to_string(i)}))
            .on_target_destroyed(Cleanup::destroy);
    }

    if (bits / 4096 % 3 == 2) indexes.emplace(world);
    if (bits / 32768 % 2 == 1) {
        reference.local = world.component<Local>().id();
        reference.traits[reference.local] = {.permanent = true};
    }

    // Listeners meet each other's changes often only if there are many from the start.
    if (bits / 256 % 4 != 3) return;
    choices = Choices{bits >> 10U};
    for (int i = 0; i < 10; ++i) connect_ear(*this);
    for (int i = 0; i < 2; ++i) make_lookout(*this);
}

Driver::~Driver() {
    // The listeners stay connected through the teardown, but only to keep their records.
    muted_ = true;
    world = World{};
}

void Driver::step(std::uint64_t bits) {
    choices = Choices{bits};
    reactions_ = 6;
    lapses.clear();
    operate();
}

void Driver::operate() {
    const Place place = in_call()   ? Place::anywhere
                        : loops > 0 ? Place::between_calls
                                    : Place::outside_loops;
    pick_operation(choices, place)(*this);
}

void Driver::react(Temper temper, Entity about) {
    if (muted_ || temper == Temper::passive || !report.fault.empty()) return;
    while (reactions_ > 0 && choices.one_in(2)) {
        --reactions_;
        recent_.push_back(about);
        operate();
    }
    if (temper == Temper::throwing && in_call() && choices.one_in(3)) {
        log("throw");
        frames_.back().listener_threw = true;
        throw ListenerFailure{};
    }
}

bool Driver::exact() const {
    for (const Frame& frame : frames_) {
        if (frame.unfinished) return false;
    }
    return !loose_;
}

void Driver::loosen(bool everything) {
    loose_ = true;
    lapses.push_back(any);
    all_loose_ |= everything;
}

void Driver::unfinished() {
    if (in_call()) frames_.back().unfinished = true;
}

void Driver::witness(Entity entity) {
    if (!in_call() || !frames_.back().call->birth) return;
    Frame& frame = frames_.back();
    if (frame.footprint.count(entity) != 0 || reference.issued.count(entity) != 0) return;
    log("-> " + to_string(entity));
    const std::size_t start = reference.journal.size();
    frame.call->birth(entity);
    extend_footprint(frame, {}, {}, start);
    recent_.push_back(entity);
}

void Driver::amend(const Entities& subjects, Id id, const std::function<void()>& predict) {
    const std::size_t start = reference.journal.size();
    predict();
    if (std::exchange(reference.undecided, false)) loosen();
    extend_footprint(frames_.back(), subjects, id, start);
}

void Driver::extend_footprint(Frame& frame, const Entities& subjects, Id id,
                              std::size_t journal_start) {
    const auto include = [&](Entity entity) {
        const auto traits = reference.traits.find(entity);
        if (!entity || entity == any ||
            (traits != reference.traits.end() && traits->second.permanent))
            return;
        frame.footprint.insert(entity);
        touched_.insert(entity);
        if (traits == reference.traits.end() && reference.issued.count(entity) == 0 && in_call())
            loosen();
        for (const Frame& outer : frames_) {
            if (&outer != &frame && outer.unfinished && outer.footprint.count(entity) != 0)
                loosen();
        }
    };
    for (const Entity subject : subjects) include(subject);
    include(head(id));
    include(id.target());
    if (id.relation() == reference.child_of) {
        // Whether the link closes a cycle depends on all of these.
        for (Entity above = id.target(); above; above = reference.parent(above)) include(above);
    }
    for (std::size_t i = journal_start; i < reference.journal.size(); ++i) {
        const Change& change = reference.journal[i];
        include(change.entity);
        include(head(change.id));
        include(change.id.target());
        frame.unfinished |= change.kind == Change::removed || change.kind == Change::died;
        if (change.kind != Change::removed) continue;
        lapses.insert(lapses.end(), {change.entity, change.id.target()});
        const auto traits = reference.traits.find(change.id.relation());
        if (traits != reference.traits.end() && traits->second.transitive) lapses.push_back(any);
    }
}

Outcome Driver::run_guarded(const Call& call, bool& starved) {
    try {
        const bool result = call.run();
        check(loose_ || !frames_.back().listener_threw, "a listener's exception was swallowed");
        return result ? Outcome::yes : Outcome::no;
    } catch (const ListenerFailure&) {
        check(loose_ || frames_.back().listener_threw,
              "a listener's exception left the wrong call");
        if (call.kind >= Call::batch) loosen();
        return Outcome::unspecified;
    } catch (const Error& error) {
        log(std::string{"error: "} + error.what());
        starved = error.code() == ErrorCode::out_of_memory;
    } catch (const std::bad_alloc&) {
        starved = true;
    }
    return Outcome::error;
}

void Driver::perform(const Call& call) {
    log(call.text);
    ++calls_;
    for (const Frame& outer : frames_) {
        if (outer.call->kind == Call::opaque) loosen(true);
    }
    const std::optional<std::size_t> granted = std::exchange(ration, std::nullopt);
    const std::unique_ptr<Reference> before =
        granted ? std::make_unique<Reference>(reference) : nullptr;

    const std::size_t start = reference.journal.size();
    const Outcome expected = call.predict();
    if (std::exchange(reference.undecided, false)) loosen();
    Frame frame{&call, {}, call.kind >= Call::batch};
    extend_footprint(frame, call.subjects, call.id, start);
    if (!in_call())
        indivisible_ = (call.birth && call.kind != Call::sequence) ||
                       (call.kind == Call::destruction && dies_alone(reference.journal));
    frames_.push_back(std::move(frame));

    if (granted) {
        log("with " + std::to_string(*granted) + " allocations");
        using Failure = test::TestAllocator::Failure;
        allocator.fail_after(*granted, choices.one_in(2) ? Failure::throws : Failure::returns_null);
        muted_ = true;
    }
    bool starved = false;
    const Outcome actual = run_guarded(call, starved);
    allocator.recover();
    muted_ = false;

    if (starved) {
        check(granted && call.kind != Call::destruction && !call.frugal,
              "the call ran out of memory");
        if (before) reference = *before;
        if (call.kind >= Call::batch) loosen(true);
    } else if (!loose_ && expected != Outcome::unspecified && actual != Outcome::unspecified) {
        check(actual == expected, expected == Outcome::error ? "the call should have been an error"
                                  : actual == Outcome::error
                                      ? "the call should have succeeded"
                                      : "the call returned the wrong answer");
    }
    if (call.kind >= Call::batch && actual == Outcome::error) loosen();
    frames_.pop_back();
    if (!in_call()) settle();
}

void Driver::log(const std::string& line) {
    static const bool echo = std::getenv("WEFT_MODEL_TRACE") != nullptr;
    if (!report.fault.empty()) return;
    const std::string indented =
        std::string(2 * (frames_.size() + static_cast<std::size_t>(loops)), ' ') + line + '\n';
    report.trace += indented;
    if (echo) std::fputs(indented.c_str(), stderr);
}

void Driver::check(bool condition, const char* fault, Entity entity, Id id) {
    if (condition || !report.fault.empty()) return;
    report.fault = fault;
    if (entity) report.fault += ": " + to_string(entity);
    if (id != Id{}) report.fault += ", " + name(id);
}

Report run(std::span<const std::uint64_t> program) {
    if (program.empty()) return {};
    Report report;
    {
        Driver driver{program[0]};
        if (driver.options.strict) driver.log("strict");
        try {
            for (const std::uint64_t step : program.subspan(1)) {
                if (driver.report.fault.empty()) driver.step(step);
            }
            driver.compare_all();
        } catch (const Error& error) {
            driver.check(false, error.what());
        }
        report = driver.report;
    }
    if (report.fault.empty() && test::Tracked::living() != 0)
        report.fault = "a value outlived its world";
    return report;
}

}  // namespace weft::model
