#pragma once

// A system as the compiled scheduler sees it: a function, and a description of its parameters.

#include <span>

#include <weft/commands.hpp>
#include <weft/detail/schedule/arena.hpp>
#include <weft/parameters.hpp>

namespace weft::detail {

enum class Need : std::uint8_t {
    /// The entities that the call is for.
    nothing,
    /// A term of the system's own query.
    term,
    time,
    world,
    const_world,
    commands,
    resource,
    lookup,
    inbox,
    outbox,
    query,
    index,
    resource_change,
};

/// What one parameter of a callback asks for.
struct Parameter {
    Need need = Need::nothing;
    bool writes = false;
    /// For a query: each call is given a copy.
    bool by_value = false;
    const Key* key = nullptr;
    /// For a query: constructs it in memory that suits a QuerySpec, and destroys it.
    QuerySpec& (*make_query)(World& world, void* memory) = nullptr;
    void (*destroy_query)(void* query) noexcept = nullptr;
    /// For a term: it may have been meant as the step's time, or for spans().
    bool is_number = false;
    bool is_span = false;
    /// For an index: constructs it in memory that suits a WeakWorld. `destroy_query` destroys it.
    void (*make_index)(World& world, void* memory) = nullptr;
};

/// What the scheduler has found for a parameter: a resource, a query, a queue, or unread events.
struct Binding {
    void* data = nullptr;
    std::size_t count = 0;
    /// For a resource: where a Res says that it has been used.
    Written* written = nullptr;
};

/// What one call of a system's function works with.
struct Job {
    World* world;
    Time time;
    /// One for each parameter.
    const Binding* bindings;
    /// Both are null unless a parameter needs one of them.
    Commands* commands;
    Arena* outbox;
    /// Over the job's share of the system's own query, if it has one.
    Cursor* cursor;
};

/// A callback on its way into a schedule, which moves it into the world's memory.
struct Body {
    /// Returns the number of entities visited or, for a run condition, whether it holds.
    std::size_t (*call)(void* object, const Job& job);
    void (*move)(void* to, void* from);
    void (*destroy)(void* object) noexcept;
    std::size_t size;
    std::size_t alignment;
    void* object;
    std::span<const Parameter> parameters;
    /// Calling it may change the object.
    bool stateful;
    /// The Purpose of a pass of the system's own query.
    std::uint32_t purpose;
    /// That query's first terms are those that the parameters spell.
    bool terms_inferred = false;
};

}  // namespace weft::detail
