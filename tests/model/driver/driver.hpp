#pragma once

// The driver makes each call twice, on the Reference and then on a World, and compares the two
// whenever no call is under way. Loop bodies and listeners make further calls, to any depth.
//
// The specification leaves some orders open: which of an entity's listeners runs first, which of
// two siblings dies first. So when a listener's call touches an entity that an unfinished call is
// also changing, the step is *loosened*: the entities connected with those calls need only end up
// in a legal state that agrees with what listeners and watches were told, and the reference adopts
// that state. All other entities, and all other steps, must match exactly.
//
// To cover a new feature, add a file to this directory with functions that pick their arguments
// with pick_entity() and pick_id() and pass a Call to perform(), and list them in operations.cpp.

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <weft/weft.hpp>

#include "choices.hpp"
#include "indexes.hpp"
#include "reference.hpp"
#include "run.hpp"
#include "support/access.hpp"
#include "support/allocator.hpp"

namespace weft::model {

/// One call, as the reference and the world make it.
struct Call {
    enum Kind {
        single,       ///< Takes full effect or none.
        destruction,  ///< As `single`, and needs no memory.
        batch,        ///< Keeps what it finished if it is cut short.
        sequence,     ///< Several calls, which the reference follows through amend().
        opaque,       ///< A batch that the reference follows only once it has returned.
    };

    std::string text;
    /// The entities and the id that the outcome depends on.
    Entities subjects;
    Id id;
    std::function<Outcome()> predict;
    std::function<bool()> run;
    Kind kind = single;
    /// Enters a new entity in the reference. Called when its handle first shows.
    std::function<void(Entity)> birth = nullptr;
    /// Whether it must succeed without memory, although it is no `destruction`.
    bool frugal = false;
};

/// What a listener or a watch's callback does besides keeping its record.
enum class Temper { passive, meddling, throwing };

/// The listeners of a component, and what they have heard.
struct Ear {
    Entity component;
    Temper temper = Temper::passive;
    bool connected = true;
    bool hears_replacements = false;
    std::vector<ScopedConnection> connections;
    std::vector<Change> heard;
    /// Additions less removals, starting from 1 for the holders at the time of connection.
    std::map<std::pair<Entity, Id>, int> balance;

    /// Takes the present holders as heard of.
    void start_from(Reference& reference);
};

/// A watch, and what it should know.
struct Lookout {
    struct State {
        std::set<Entity> members, entered, exited;
    };
    Filter filter;
    std::optional<Watch> watch;
    Temper temper = Temper::passive;
    bool has_callbacks = false;
    State expected;
    /// The members, by the callbacks' account, and the number of callbacks in this step.
    std::set<Entity> reported;
    std::size_t reports = 0;
    int serial = 0;
};

/// What the driver must know to follow the world back to a capture.
struct Moment {
    Reference reference;
    std::pair<std::uint32_t, std::uint32_t> id_range;
    /// By Lookout::serial.
    std::map<int, Lookout::State> lookouts;
    Entities future;
};

/// Gives a past state the local entities of the present one, as a restore does.
void carry_locals(Reference& past, const Reference& present);
/// The same for a watch, which then finds these matches.
void carry_locals(Lookout::State& past, const Lookout::State& present,
                  const std::set<Entity>& matches);

class Driver {
public:
    explicit Driver(std::uint64_t options);
    Driver(const Driver&) = delete;
    Driver& operator=(const Driver&) = delete;
    ~Driver();

    void step(std::uint64_t bits);
    /// Runs one operation chosen at random from those that are allowed at this point.
    void operate();
    /// Makes a call on both sides, and compares the worlds unless another call is under way.
    void perform(const Call& call);
    /// Changes the reference as a further part of the call under way.
    void amend(const Entities& subjects, Id id, const std::function<void()>& predict);
    /// Tells the call under way of a handle that it has created.
    void witness(Entity entity);
    /// What a listener or a loop's body does after its checks: perhaps calls, perhaps a throw.
    void react(Temper temper, Entity about);

    /// Whether the reference now says exactly what the world holds.
    [[nodiscard]] bool exact() const;
    [[nodiscard]] bool in_call() const { return !frames_.empty(); }
    /// The number of calls under way.
    [[nodiscard]] std::size_t depth() const { return frames_.size(); }
    [[nodiscard]] bool loosened() const { return loose_; }
    /// Gives up predicting this step, for the entities that it has touched or for all.
    void loosen(bool everything = false);
    /// Marks the call under way as not having taken effect yet.
    void unfinished();
    /// Compares every entity, listener and watch, and validates the world.
    void compare_all();
    /// Takes the order of targets and sources from the world.
    void adopt_link_order();

    /// Mostly a living entity, and often one that was picked lately; sometimes a dead one, or null.
    Entity pick_entity();
    Entity pick_component();
    Entity pick_relation();
    Id pick_id();
    /// Mostly an id that the entity holds.
    Id pick_held(Entity entity);
    /// The id, or a wildcard that it fits.
    Id maybe_wildcard(Id id);
    Filter pick_filter();
    int pick_value() { return ++last_value_; }
    /// The typed or the run-time calls.
    const test::Access& pick_access(Id id);
    /// Adds the filter's terms, but for `parent_has` and `ancestor_has`, to a query.
    template <class Q> [[nodiscard]] static Q narrow(Q query, const Filter& filter) {
        for (const Id id : filter.with) query = query.with(id);
        for (const Id id : filter.without) query = query.without(id);
        for (const std::vector<Id>& group : filter.any_of) query = query.any_of(group);
        if (filter.below) query = query.below(filter.below);
        return query;
    }
    [[nodiscard]] Query<> query(const Filter& filter) { return narrow(world.query<>(), filter); }

    [[nodiscard]] std::string name(Id id) const;
    [[nodiscard]] std::string name(const Filter& filter) const;
    void log(const std::string& line);
    /// Records the first fault. Does not throw, so it is safe in a listener.
    void check(bool condition, const char* fault, Entity entity = {}, Id id = {});

    test::TestAllocator allocator;
    WorldOptions options;
    World world;
    Reference reference;
    Choices choices;
    Report report;

    /// The most entities that a batch may bring the world to.
    std::size_t capacity = 0;
    std::pair<std::uint32_t, std::uint32_t> id_range{0, 0xF0000000};
    /// How many loops are open.
    int loops = 0;
    /// If set, the next call is granted only this many allocations.
    std::optional<std::size_t> ration;
    /// The components that were defined at run time, dead ones too.
    Entities defined;
    /// These are changed only between calls, so that callbacks can point at them.
    std::vector<std::unique_ptr<Ear>> ears;
    std::vector<std::unique_ptr<Lookout>> lookouts;
    /// Queries with a change filter, by their key in Reference::readers.
    std::map<int, Query<>> readers;
    std::deque<std::pair<Filter, Query<>>> stored_queries;
    /// The entities that lost an id in this step, and so may have stopped matching a loop for a
    /// while; `any` stands for all.
    Entities lapses;
    /// How often the world has gone back to a capture.
    std::size_t returns = 0;
    Snapshot snapshot;
    std::optional<Moment> captured;
    std::optional<History> history;
    /// What the history holds, oldest first.
    std::deque<Moment> frames;
    /// Only some worlds have them, as they turn changes away from the inline paths.
    std::optional<Indexes> indexes;

private:
    /// A call under way.
    struct Frame {
        const Call* call;
        std::set<Entity> footprint;
        /// Whether listeners may run before the world has caught up with the reference.
        bool unfinished = false;
        bool listener_threw = false;
    };
    struct Type {
        Entity id;
        std::string name;
        const test::Access* access;
    };

    template <class T> Entity declare(const char* name, const test::Access& access, bool relation);
    void extend_footprint(Frame& frame, const Entities& subjects, Id id, std::size_t journal_start);
    Outcome run_guarded(const Call& call, bool& starved);

    void settle();
    void compare(Entity entity, bool ordered);
    void adopt_world();
    [[nodiscard]] std::set<Entity> suspects() const;
    void settle_ears();
    void settle_lookouts();

    std::vector<Type> components_, relations_;
    std::vector<Frame> frames_;
    Entities recent_;
    int last_value_ = 0;
    /// How many more calls loop bodies and listeners may make in this step.
    int reactions_ = 0;
    std::size_t settlements_ = 0;
    bool muted_ = false;

    // What has happened since the worlds were last compared.
    std::set<Entity> touched_;
    std::size_t calls_ = 0;
    bool loose_ = false;
    bool all_loose_ = false;
    /// Whether the outermost call is one that watches must see as a single change.
    bool indivisible_ = false;
};

}  // namespace weft::model
