#pragma once

// Random worlds, random joins, and a solver that tries every entity for every variable. The solver
// knows a world only through World::ids().

#include <array>
#include <cstring>
#include <random>

#include "harbour.hpp"

namespace join_test {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}
    int below(std::size_t bound) { return static_cast<int>(engine_() % bound); }
    bool one_in(std::size_t n) { return below(n) == 0; }
    template <class T> T among(const std::vector<T>& items) {
        return items[engine_() % items.size()];
    }

private:
    std::mt19937 engine_;
};

/// A small world with every kind of id: types, a sparse one, and entities as tags and relations.
struct Scene {
    explicit Scene(Dice& dice) {
        for (int i = 3 + dice.below(4); i > 0; --i) {
            things.push_back(i % 2 == 0 ? world.spawn() : world.spawn(Cargo{i}));
            // Spread over pages.
            if (dice.one_in(4)) world.spawn_n(70, Cargo{}, Padding{});
        }
        world.query<>().with<Padding>().destroy_all();
        const Entity sparse = world.define({.name = "Sparse",
                                            .layout = weft::Layout::sparse,
                                            .fields = {{"x", weft::FieldType::u32}}});
        tags = {world.component<Ship>().id(), world.component<Cargo>().id(), sparse, things[0]};
        relations = {world.component<DockedAt>().exclusive().id(), world.component<Owes>().id(),
                     world.component<OwnedBy>().id(), world.component<AlliedWith>().id(),
                     things[1]};
        for (const Entity relation : relations) {
            if (dice.one_in(3)) transitive.push_back(world.component(relation).transitive().id());
            if (dice.one_in(4)) symmetric.push_back(world.component(relation).symmetric().id());
        }
        hiders = {world.component<weft::Disabled>().id(), world.component<weft::Prefab>().id()};
        child_of = world.component<weft::ChildOf>().id();
        all = things;
        for (const Row& ids : {tags, relations, hiders, Row{child_of}}) {
            for (const Entity id : ids) {
                if (std::ranges::find(all, id) == all.end()) all.push_back(id);
            }
        }
        for (int i = 5 + dice.below(50); i > 0; --i) add_something(dice);
        if (dice.one_in(3)) world.compact();
    }

    void add_something(Dice& dice) {
        const Entity relation = dice.among(relations);
        const bool takes_components = std::ranges::find(symmetric, relation) == symmetric.end();
        const auto pick = [&] {
            return dice.among(takes_components && dice.one_in(10) ? relations : things);
        };
        const Entity subject = pick();
        const Entity target = pick();
        const Entity tag = dice.among(dice.one_in(12) ? hiders : tags);
        if (!world.alive(subject) || !world.alive(target) || !world.alive(tag) ||
            !world.alive(relation))
            return;
        const bool ordinary = std::ranges::find(things, subject) != things.end();
        if (dice.one_in(3)) {
            if (ordinary || std::ranges::find(hiders, tag) == hiders.end()) world.add(subject, tag);
        } else if (dice.one_in(10) && ordinary && target < subject) {
            world.add<weft::ChildOf>(subject, target);
        } else {
            world.add(subject, pair(relation, target));
        }
    }

    void change_something(Dice& dice) {
        const Entity entity = dice.among(things);
        if (dice.one_in(2) || !world.alive(entity)) return add_something(dice);
        const std::vector<weft::Id> ids = world.ids(entity);
        if (dice.one_in(10)) {
            world.destroy(entity);
        } else if (!ids.empty()) {
            world.remove(entity, dice.among(ids));
        }
    }

    struct Padding {};
    World world;
    Row things, tags, relations, transitive, symmetric, hiders;
    Entity child_of;
    /// What a variable could stand for.
    Row all;
};

/// A variable, a wildcard, nothing, or an entity by its position in Scene::all.
struct Spot {
    enum Kind { nothing, wildcard, variable, entity } kind = nothing;
    int number = 0;
};
struct Atom {
    Spot id, subject, target;
};
struct Condition {
    enum Kind { required, negated, optional, different } kind;
    /// Alternatives, if there are several.
    std::vector<Atom> atoms;
    /// The variable that an optional one gives, or -1.
    int gives = -1;
};

inline const std::vector<std::string> variable_names{"this", "a", "b", "c"};
/// A position in Scene::all for each variable; -1 is null.
using Choice = std::array<int, 4>;

class RandomJoin {
public:
    RandomJoin(Dice& dice, const Scene& scene) : dice_(dice), scene_(scene) {
        const int lowest = dice.one_in(4) ? 1 : 0;
        for (int n = lowest + dice.below(3); n >= lowest; --n) pool_.push_back(n);
        for (int n = dice.below(4); n >= 0; --n) add_required();
        pool_.clear();
        for (int n = 0; n < 4; ++n) {
            if (named[n] || (n == 0 && dice.one_in(4))) pool_.push_back(n);
        }
        if (pool_.empty()) pool_.push_back(0);
        if (dice.one_in(4)) add({Condition::optional, {atom()}});
        if (dice.one_in(4)) add({Condition::optional, {{constant(scene.hiders), variable(), {}}}});
        for (int n = 1; n < 4; ++n) {
            if (!named[n] && dice.one_in(4)) add_giver(n);
        }
        if (dice.one_in(3)) add({Condition::negated, {atom()}});
        if (dice.one_in(6)) add_unlike_alternatives();
        if (dice.one_in(4))
            add({Condition::different,
                 {{{}, variable(), dice.one_in(3) ? constant(scene.things) : variable()}}});
    }

    /// The conditions in a random order.
    [[nodiscard]] std::string text() const {
        std::vector<std::string> parts;
        for (const Condition& condition : conditions)
            parts.insert(parts.begin() + dice_.below(parts.size() + 1), spell(condition));
        std::string joined;
        for (const std::string& part : parts) joined += (joined.empty() ? "" : ", ") + part;
        return joined;
    }

    std::vector<Condition> conditions;
    bool named[4] = {};
    bool nullable[4] = {};

private:
    Spot variable() { return {Spot::variable, dice_.among(pool_)}; }
    Spot constant(const Row& from) {
        const auto at = std::ranges::find(scene_.all, dice_.among(from));
        return {Spot::entity, static_cast<int>(at - scene_.all.begin())};
    }
    Spot end() {
        return dice_.one_in(8)   ? Spot{Spot::wildcard}
               : dice_.one_in(7) ? constant(scene_.things)
                                 : variable();
    }
    Spot id(bool of_pair) {
        if (dice_.one_in(7)) return variable();
        if (!of_pair) return constant(dice_.one_in(10) ? scene_.hiders : scene_.tags);
        return dice_.one_in(9) ? Spot{Spot::wildcard} : constant(scene_.relations);
    }
    Atom atom() {
        const bool is_pair = !dice_.one_in(3);
        return {id(is_pair), end(), is_pair ? end() : Spot{}};
    }

    void add(Condition condition) {
        for (const Atom& each : condition.atoms) {
            for (const Spot spot : {each.id, each.subject, each.target}) {
                if (spot.kind == Spot::variable) named[spot.number] = true;
            }
        }
        conditions.push_back(std::move(condition));
    }
    void add_required() {
        Condition condition{Condition::required, {atom()}};
        while (dice_.one_in(6)) {
            Atom other = condition.atoms[0];
            const bool is_pair = other.target.kind != Spot::nothing;
            if (other.id.kind != Spot::variable)
                other.id = constant(is_pair ? scene_.relations : scene_.tags);
            if (is_pair && dice_.one_in(2)) std::swap(other.subject, other.target);
            condition.atoms.push_back(other);
        }
        add(condition);
    }
    void add_giver(int number) {
        const Spot given{Spot::variable, number};
        const Spot relation = dice_.one_in(5) ? Spot{Spot::wildcard} : constant(scene_.relations);
        const std::vector<Atom> forms{{relation, variable(), given},
                                      {relation, given, variable()},
                                      {given, variable(), {Spot::wildcard}},
                                      {given, variable(), {}}};
        add({Condition::optional, {dice_.among(forms)}, number});
        nullable[number] = true;
        pool_.push_back(number);
    }
    void add_unlike_alternatives() {
        const Spot first = variable();
        const Spot second = variable();
        if (first.number == second.number) return;
        add({Condition::required,
             {{constant(scene_.tags), first, {}}, {constant(scene_.tags), second, {}}}});
    }

    [[nodiscard]] std::string spell(Spot spot) const {
        const auto number = static_cast<std::size_t>(spot.number);
        if (spot.kind == Spot::variable) return "$" + variable_names[number];
        return spot.kind == Spot::wildcard ? "*" : to_string(scene_.all[number]);
    }
    [[nodiscard]] std::string spell(const Atom& of) const {
        const std::string target =
            of.target.kind != Spot::nothing ? ", " + spell(of.target) + ")" : "";
        if (spell(of.subject) == "$this" && dice_.one_in(2))
            return (target.empty() ? "" : "(") + spell(of.id) + target;
        return spell(of.id) + "(" + spell(of.subject) + (target.empty() ? ")" : target);
    }
    [[nodiscard]] std::string spell(const Condition& condition) const {
        const Atom& first = condition.atoms[0];
        if (condition.kind == Condition::different)
            return spell(first.subject) + " != " + spell(first.target);
        std::string out = condition.kind == Condition::negated    ? "!"
                          : condition.kind == Condition::optional ? "?"
                                                                  : "";
        for (const Atom& each : condition.atoms)
            out += (&each != &first ? " || " : "") + spell(each);
        return out;
    }

    Dice& dice_;
    const Scene& scene_;
    std::vector<int> pool_;
};

class BruteForce {
public:
    explicit BruteForce(const Scene& scene)
        : scene_(scene), size_(static_cast<int>(scene.all.size())) {
        const World& world = scene.world;
        for (int s = 0; s < size_; ++s) {
            alive_[s] = world.alive(entity(s));
            if (!alive_[s]) continue;
            for (const weft::Id id : world.ids(entity(s))) {
                if (!id.is_pair()) tag_[number(id.entity())][s] = true;
                if (id.is_pair()) link_[number(id.relation())][s][number(id.target())] = true;
            }
            hidden_[0][s] = world.has<weft::Disabled>(entity(s));
            for (Entity above = entity(s); above; above = world.parent(above))
                hidden_[1][s] |= world.has<weft::Prefab>(above);
        }
        std::memcpy(chain_, link_, sizeof chain_);
        for (const Entity relation : scene.transitive) {
            auto& chain = chain_[number(relation)];
            for (int via = 0; via < size_; ++via) {
                for (int s = 0; s < size_; ++s) {
                    for (int t = 0; t < size_ && chain[s][via]; ++t) chain[s][t] |= chain[via][t];
                }
            }
        }
    }

    [[nodiscard]] Entity entity(int at) const {
        return at < 0 ? Entity{} : scene_.all[static_cast<std::size_t>(at)];
    }
    [[nodiscard]] int number(Entity of) const {
        return of ? static_cast<int>(std::ranges::find(scene_.all, of) - scene_.all.begin()) : -1;
    }

    [[nodiscard]] Rows solve(const RandomJoin& join) const {
        Rows rows;
        Choice choice{};
        const auto choose = [&](const auto& self, std::size_t variable) -> void {
            if (variable == 4) {
                if (is_solution(join, choice))
                    rows.push_back({entity(choice[0]), entity(choice[1]), entity(choice[2]),
                                    entity(choice[3])});
                return;
            }
            for (int at = -1; at < (join.named[variable] ? size_ : 0); ++at) {
                choice[variable] = at;
                if (admits(join, static_cast<int>(variable), at)) self(self, variable + 1);
            }
        };
        choose(choose, 0);
        std::sort(rows.begin(), rows.end());
        return rows;
    }

    [[nodiscard]] bool is_solution(const RandomJoin& join, const Row& row) const {
        const Choice choice{number(row[0]), number(row[1]), number(row[2]), number(row[3])};
        for (std::size_t variable = 0; variable < 4; ++variable) {
            if (!admits(join, static_cast<int>(variable), choice[variable])) return false;
        }
        return is_solution(join, choice);
    }

private:
    static constexpr int most = 17;

    [[nodiscard]] bool admits(const RandomJoin& join, int variable, int at) const {
        if (at < 0) return !join.named[variable] || join.nullable[variable];
        if (!alive_[at] || (variable == 0 && at >= static_cast<int>(scene_.things.size())))
            return false;
        for (std::size_t hider = 0; hider < 2; ++hider) {
            const auto reveals = [&](const Condition& condition) {
                return condition.kind != Condition::negated &&
                       std::ranges::any_of(condition.atoms, [&](const Atom& atom) {
                           return atom.id.kind == Spot::entity &&
                                  entity(atom.id.number) == scene_.hiders[hider] &&
                                  atom.subject.kind == Spot::variable &&
                                  atom.subject.number == variable;
                       });
            };
            if (hidden_[hider][at] && std::ranges::none_of(join.conditions, reveals)) return false;
        }
        return true;
    }

    static int value(Spot spot, const Choice& choice) {
        return spot.kind == Spot::variable ? choice[static_cast<std::size_t>(spot.number)]
                                           : spot.number;
    }

    [[nodiscard]] bool holds(const Condition& condition, const Atom& atom,
                             const Choice& choice) const {
        const bool gives_value = condition.kind != Condition::negated &&
                                 condition.atoms.size() == 1 && atom.id.kind == Spot::entity &&
                                 entity(atom.id.number) == scene_.relations[1];
        const bool direct =
            gives_value || atom.id.kind == Spot::wildcard || atom.subject.kind == Spot::wildcard;
        const auto some = [&](Spot spot, auto passes) {
            if (spot.kind != Spot::wildcard)
                return value(spot, choice) >= 0 && passes(value(spot, choice));
            for (int at = 0; at < size_; ++at) {
                if (passes(at)) return true;
            }
            return false;
        };
        return some(atom.subject, [&](int s) {
            if (atom.subject.kind == Spot::wildcard && (hidden_[0][s] || hidden_[1][s]))
                return false;
            return some(atom.id, [&](int id) {
                if (atom.target.kind == Spot::nothing) return tag_[id][s];
                return some(atom.target,
                            [&](int t) { return (direct ? link_ : chain_)[id][s][t]; });
            });
        });
    }

    [[nodiscard]] bool is_solution(const RandomJoin& join, const Choice& choice) const {
        return std::ranges::all_of(join.conditions, [&](const Condition& condition) {
            const Atom& first = condition.atoms[0];
            if (condition.kind == Condition::different)
                return value(first.subject, choice) < 0 ||
                       value(first.subject, choice) != value(first.target, choice);
            const bool held = std::ranges::any_of(
                condition.atoms, [&](const Atom& atom) { return holds(condition, atom, choice); });
            if (condition.kind != Condition::optional)
                return held == (condition.kind == Condition::required);
            if (condition.gives < 0) return true;
            Choice other = choice;
            int& given = other[static_cast<std::size_t>(condition.gives)];
            if (given >= 0) return held;
            for (given = 0; given < size_; ++given) {
                if (admits(join, condition.gives, given) && holds(condition, first, other))
                    return false;
            }
            return true;
        });
    }

    const Scene& scene_;
    int size_;
    bool alive_[most] = {};
    bool hidden_[2][most] = {};
    bool tag_[most][most] = {};
    bool link_[most][most][most] = {};
    /// The same, closed for the transitive relations.
    bool chain_[most][most][most] = {};
};

}  // namespace join_test
