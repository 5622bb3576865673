#pragma once

// What a system may touch, and what follows for the order of two systems.
//
// No presence bit changes while systems share the world, so only values count. A change filter
// reads its component, whose writers mark it. All the pairs of a relation count as one component.

#include <string>
#include <utility>

#include <weft/detail/schedule/body.hpp>

namespace weft::detail {

struct Use {
    enum class Kind : std::uint8_t { component, resource, event };
    using Thing = std::pair<Kind, std::uint64_t>;

    [[nodiscard]] Thing thing() const { return {kind, id.bits()}; }
    [[nodiscard]] bool writes_state() const { return writes && kind != Kind::event; }

    Kind kind;
    bool writes;
    /// It reaches only the entity being visited.
    bool own;
    Entity id;
};

struct Footprint {
    explicit Footprint(Heap& heap) : uses(heap) {}

    void clear();
    /// `own` says whether it is the query whose entities the system is called for.
    void add(const QuerySpec& spec, bool own);
    /// Leaves queries out. The types must be known to the world.
    void add(const Storage& storage, std::span<const Parameter> parameters);

    Vector<Use> uses;
    /// Every component and resource.
    bool reads_all = false;
};

/// Appends a line for each use that forbids a later system to overlap an earlier one.
void list_conflicts(const Storage& storage, const Footprint& earlier, const Footprint& later,
                    std::string& reasons);

/// Why calls for different entities could race, with the remedy; empty if they cannot.
std::string why_it_races(const Storage& storage, const Footprint& footprint);
/// The same, for a query alone.
std::string why_unsplittable(const QuerySpec& spec);

}  // namespace weft::detail
