#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include <weft/entity.hpp>

namespace weft::model {

using Entities = std::vector<Entity>;

/// What a call returns. A call with no result gives `yes`; `unspecified` accepts anything.
enum class Outcome { no, yes, error, unspecified };

/// The terms of a query.
struct Filter {
    std::vector<Id> with;
    std::vector<Id> without;
    std::vector<std::vector<Id>> any_of;
    /// What the parent must hold, unless null.
    Entity parent_has{};
    /// What some ancestor must hold, and which entity must be one, unless null.
    Entity ancestor_has{};
    Entity below{};
    /// Whether the terms give values, which only direct pairs have.
    bool direct = false;
};

/// One line of the reference's journal.
struct Change {
    /// `replaced` has the value from before a set(). `written` is a mutable access, which change
    /// filters see and listeners do not.
    enum Kind { added, overwritten, removed, replaced, written, born, died };
    Kind kind;
    Entity entity;
    Id id;
    int value;

    friend auto operator<=>(const Change&, const Change&) = default;
};

/// What the next pass of a query with a change filter must visit, and what else it may.
struct Reader {
    /// Change::added, Change::written or Change::removed.
    Change::Kind kind;
    /// A plain id stands for the pairs that have it as their relation, too.
    Id id;
    std::set<Entity> certain;
    std::set<Entity> possible;
    /// Tells it from the readers that had its key before.
    int serial = 0;
};

/// A world made of maps, written to be plainly right. Every value is a number; a tag's is 0.
/// It never calls the library, and a copy of it is a snapshot.
class Reference {
public:
    struct Held {
        int value = 0;
        /// A pair's place among its holder's targets, and among its target's sources.
        std::uint64_t target_rank = 0;
        std::uint64_t source_rank = 0;
    };
    using Record = std::map<Id, Held>;
    struct Traits {
        bool has_value = false;
        bool permanent = false;
        bool exclusive = false;
        bool dies_with_target = false;
        bool holders_die = false;
        bool transitive = false;
        bool symmetric = false;
    };

    [[nodiscard]] bool alive(Entity entity) const { return traits.count(entity) != 0; }
    /// Whether the id can be added: it has no wildcard, and its halves are alive.
    [[nodiscard]] bool usable(Id id) const;
    [[nodiscard]] bool has_value(Id id) const;
    /// Accepts wildcards.
    [[nodiscard]] bool has(Entity entity, Id id) const;
    /// As has(), and through the chains of a transitive relation.
    [[nodiscard]] bool reaches(Entity entity, Id id) const;
    /// All that chains of the relation lead to, nearest first.
    [[nodiscard]] Entities above(Entity entity, Entity relation) const;
    /// The first of those that holds the id, or null.
    [[nodiscard]] Entity holder_above(Entity entity, Entity relation, Id id) const;
    /// Whether a holder of the id would die with a local entity, as only a local one may.
    [[nodiscard]] bool is_for_locals(Id id) const;
    /// Whether a pair of this id may find that its target has a partner already.
    [[nodiscard]] bool is_monogamous(Id id) const;
    /// Whether the entity holds anything that the reader hears of.
    [[nodiscard]] bool concerns(const Reader& reader, Entity entity) const;
    /// The reader as it is before its first pass.
    [[nodiscard]] Reader afresh(const Reader& reader) const;
    [[nodiscard]] int value(Entity entity, Id id) const { return entities.at(entity).at(id).value; }
    [[nodiscard]] Entity parent(Entity entity) const;
    [[nodiscard]] Entities targets(Entity entity, Entity relation) const;
    [[nodiscard]] Entities sources(Entity target, Entity relation) const;
    [[nodiscard]] bool matches(Entity entity, const Filter& filter) const;
    [[nodiscard]] std::set<Entity> matches(const Filter& filter) const;

    void spawn(Entity entity);
    Outcome add(Entity entity, Id id);
    Outcome set(Entity entity, Id id, int value);
    /// As set(), without what the id requires.
    Outcome set_alone(Entity entity, Id id, int value);
    /// As set_alone(), without the counterpart of a symmetric pair.
    Outcome set_one_way(Entity entity, Id id, int value);
    /// Adds what the id requires and the entity lacks.
    void bring_required(Entity entity, Id id);
    /// Changes a value that must be present; `kind` is `written` or `overwritten`.
    Outcome write(Entity entity, Id id, int value, Change::Kind kind);
    Outcome remove(Entity entity, Id id);
    Outcome clear(Entity entity);
    Outcome destroy(Entity entity);
    /// Adds one to the value of each visible holder.
    Outcome increment_all(Id id);
    Outcome make_exclusive(Entity relation);
    Outcome set_enabled(Entity entity, bool enabled);
    Outcome move_child(Entity child, Entity before);
    /// Stores a value with no check and no line in the journal.
    void insert(Entity entity, Id id, int value);

    bool strict = false;
    Entity child_of, disabled, prefab;
    /// The tag of local entities. Null in the worlds that have none.
    Entity local;
    /// From a component to one that it requires.
    std::multimap<Id, Id> requirements;
    /// The number in the world's one resource; 0 if it has none.
    int resource = 0;
    /// The ordinary entities.
    std::map<Entity, Record> entities;
    /// An entry for everything that is alive, component types included.
    std::map<Entity, Traits> traits;
    /// The traits of the dead, in case a listener turns out to have saved them from a cascade.
    std::map<Entity, Traits> last_traits;
    /// For each entity, the holders of the ids that it is a part of.
    std::map<Entity, std::set<std::pair<Entity, Id>>> uses;
    /// Every handle ever issued, and how many were issued before it.
    std::map<Entity, std::size_t> issued;
    std::map<int, Reader> readers;
    /// The changes since the driver last compared the two worlds.
    std::vector<Change> journal;
    /// Set if one of those changes could rightly have turned out otherwise.
    bool undecided = false;

private:
    void erase(Entity entity, Id id);
    void note(const Change& change);
    [[nodiscard]] Outcome refusal() const { return strict ? Outcome::error : Outcome::no; }

    std::uint64_t links_ = 1'000'000;
};

/// The component, or the pair's relation.
inline Entity head(Id id) { return id.is_pair() ? id.relation() : id.entity(); }

/// Whether `id` is `pattern`, or one of the pairs that it stands for.
inline bool fits(Id id, Id pattern) {
    if (!id.is_pair() || !pattern.is_pair()) return id == pattern;
    return (pattern.relation() == any || pattern.relation() == id.relation()) &&
           (pattern.target() == any || pattern.target() == id.target());
}

}  // namespace weft::model
