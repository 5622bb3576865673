#pragma once

// A join's terms as they stand in the world at one moment, and the ways in which each can hold.
// This is the general path, a row at a time. search.cpp has loops of its own for the usual terms.

#include "join/chain_search.hpp"
#include "join/spec.hpp"

namespace weft::detail {

/// An entity during a search: its slot or, for a component without one, `slot_limit` plus its
/// column's position. No column has such a slot. `none` stands for null.
using Ref = std::uint32_t;
/// A variable that has no entity yet, and a `*`.
inline constexpr Ref unbound = none - 1;
inline constexpr Ref wild = none - 2;

/// The working memory of one term.
struct FactMemory : Pinned {
    struct Way {
        std::uint64_t entities;
        std::size_t order;
    };
    explicit FactMemory(const Graph& graph)
        : ids(graph.heap),
          ways(graph.heap),
          forward(graph, Side::source),
          backward(graph, Side::target),
          cycles(graph) {}

    Vector<const Column*> ids;
    Vector<Way> ways;
    ChainSearch forward;
    ChainSearch backward;
    CycleSearch cycles;
};

/// A term with its constants looked up. A variable that bind() has fixed is one of those.
struct Fact {
    static constexpr std::uint8_t no_variable = 0xFF;

    [[nodiscard]] bool is_variable(PlaceOfTerm place) const {
        return variables[place] != no_variable;
    }
    [[nodiscard]] bool is_constant(PlaceOfTerm place) const {
        return !is_variable(place) && constants[place] != wild;
    }
    [[nodiscard]] Ref at(PlaceOfTerm place, const Ref* row) const {
        return is_variable(place) ? row[variables[place]] : constants[place];
    }
    [[nodiscard]] bool follows_chains(const Column& relation) const {
        return !direct && relation.traits.transitive;
    }

    /// `wild` for a `*`, and in the target's place of a term that is no pair.
    Ref constants[3];
    std::uint8_t variables[3];
    bool pair;
    bool has_wildcard;
    /// No chain counts: it is no pair, has a `*` or gives a value.
    bool direct;
    /// A constant is dead, or nothing has the id.
    bool never_holds;
    /// The id's, if that is a constant.
    const Column* column;
    FactMemory* memory;
};

/// A callback that returns true to stop. It must outlive this.
class WayVisitor {
public:
    template <class Visit>
    explicit WayVisitor(const Visit* visit)
        : call_([](const void* self) -> bool { return (*static_cast<const Visit*>(self))(); }),
          self_(visit) {}
    bool operator()() const { return call_(self_); }

private:
    bool (*call_)(const void* self);
    const void* self_;
};

class Facts : Pinned {
public:
    /// Stands for the subject `*` where a variable is asked for.
    static constexpr std::uint32_t anyone = max_variables;

    explicit Facts(const JoinSpec& join);
    ~Facts();

    /// Looks the constants up. False if a fixed variable rules out every solution.
    bool prepare(const FixedVariables& fixed);
    void forget_chains();

    const Fact& operator[](std::size_t term) const { return facts_[term]; }
    [[nodiscard]] Ref ref_of(Entity entity) const;
    [[nodiscard]] WEFT_INLINE Entity entity_of(Ref ref) const {
        if (WEFT_LIKELY(ref < slot_limit)) return graph.handle(ref);
        return ref != none ? graph.registry.columns[ref - slot_limit]->id : Entity{};
    }

    /// Whether there are entities that the variable may not stand for.
    [[nodiscard]] bool is_choosy(std::uint32_t variable) const {
        return variable == 0 || hides(hide_disabled_ | hide_prefabs_ | hide_ghosts_, variable);
    }
    [[nodiscard]] bool admits(std::uint32_t variable, Ref ref) const;
    /// The same, for some slots of one word.
    [[nodiscard]] Word admitted(std::uint32_t variable, const Page& page, std::uint32_t w,
                                Word bits) const;

    /// Calls `visit` once for each choice of the row's unbound variables that makes one of the
    /// clause's terms hold, and leaves the row as it was. Returns whether `visit` stopped it.
    bool for_each_way(const Clause& clause, Ref* row, WayVisitor visit) const;
    /// Whether there is such a choice.
    [[nodiscard]] bool holds(const Clause& clause, Ref* row) const;
    /// Whether a row that has all of the clause's variables is as the clause wants it.
    [[nodiscard]] bool accepts(const Clause& clause, Ref* row) const;

    const JoinSpec& spec;
    const Graph& graph;
    /// The fixed variables that have become constants: those that are never null.
    Variables settled = 0;

private:
    static bool hides(std::uint64_t from, std::uint32_t variable) {
        return (from >> variable & 1U) != 0;
    }
    [[nodiscard]] bool holds(const Fact& fact, Ref* row) const;
    bool for_each_way(const Fact& fact, Ref* row, WayVisitor visit) const;

    Vector<Fact> facts_;
    /// A bit for each variable, and for `anyone`. Zero while the world has no such entity.
    std::uint64_t hide_disabled_ = 0;
    std::uint64_t hide_prefabs_ = 0;
    /// Only the join's own entity is kept from being a ghost: the others are looked up.
    std::uint64_t hide_ghosts_ = 0;
    const Column* ghosts_ = nullptr;
};

}  // namespace weft::detail
