#pragma once

// Makes a world follow a Mirror.
//
// An entity's state goes in whole or waits: for its parent to arrive, for a cycle to open, or, if
// it is departing, for its children to go. Each of those ends once the packets under way have come.
// Listeners may do anything in between, so each step looks before it acts.

#include <exception>

#include "net/mirror.hpp"

namespace weft::detail::net {

using DepartureListener = std::function<void(Entity, Departure)>;

class Projection : Pinned {
public:
    /// `of` is null until there is one.
    Projection(World& world, const std::unique_ptr<Mirror>& of, const ReplicaOptions& options);

    /// Works off Mirror::work. What a listener throws waits for rethrow(). If memory runs out, the
    /// rest stays listed.
    void apply();
    /// Finds the entities again, and lists them all as doubted.
    void doubt_all();
    /// Destroys the early spawns that a replay has made again, although the server's have come.
    void drop_repeated_spawns();
    void rethrow();

    /// The number in the mirror of one of the world's entities, or `none`.
    [[nodiscard]] std::uint32_t find_local(Entity local) const;
    /// For the on_add listener of Replicated.
    void on_marked(Entity entity);
    /// Throws away what refers to the mirror, which has gone.
    void forget_mirror();

    std::shared_ptr<DepartureListener> on_departure;

private:
    struct Decode {
        void operator()(void* value) const {
            if (value != nullptr) type->format.decode(bytes, value);
        }
        const SentType* type;
        Bytes bytes;
    };
    struct EarlySpawn {
        std::uint64_t hash;
        Entity entity;
        auto operator<=>(const EarlySpawn&) const = default;
    };

    [[nodiscard]] Mirror& mirror() const { return *mirror_; }
    [[nodiscard]] const Catalogue& catalogue() const { return mirror_->catalogue(); }
    [[nodiscard]] bool is_usable(Entity entity) const { return world_.alive(entity); }
    /// A pair's target as the world knows it; null if it is not here.
    [[nodiscard]] Entity target_of(Entity sent) const;
    template <class Action> void step(Action action);

    void look_ahead() const;
    void project(std::uint32_t number);
    bool can_have_parent(std::uint32_t number, Entity parent);
    void stall(std::uint32_t number);
    void spawn(std::uint32_t number);
    void update(Mirrored& item);
    /// False, with nothing done, unless the entity has a value that is plain bytes.
    bool overwrite_bytes(Entity entity, const SentType& type, Bytes bytes);
    void remove_unsent(const Mirrored& item);
    void update_resources(Mirrored& item);
    void set(Entity entity, Id id, const SentType* home, Bytes bytes, bool only_if_different);
    void set_pairs(Entity entity, const SentType& relation, Bytes pairs);
    [[nodiscard]] bool has_value(const IdView& held, const SentType& type, Bytes bytes);
    /// Whether it has children in the world that the server gave it.
    [[nodiscard]] bool has_children(const Mirrored& item) const;
    void depart(std::uint32_t number);
    void cut_links_to(Entity entity);

    void list_early_spawns();
    /// Takes the early spawn that stands for the entity off the list; null if there is none.
    Entity take_early_spawn(const Mirrored& item);

    World& world_;
    const WorldView view_;
    const std::unique_ptr<Mirror>& mirror_;
    const ReplicaOptions& options_;
    const Entity marker_;
    /// The entity that is about to gain Replicated, or `none`.
    std::uint32_t marking_ = none;
    /// Whether some entity's parent has changed, which may let others go on.
    bool tree_changed_ = false;
    bool early_spawns_listed_ = false;
    std::exception_ptr first_failure_;

    std::vector<std::uint32_t> stalled_;
    /// Sorted. An entity is null once it is taken.
    std::vector<EarlySpawn> early_spawns_;
    std::vector<Entity> entities_;
    std::vector<Entity> strays_;
    std::vector<std::pair<Id, Decode>> birth_;
    ByteWriter held_bytes_;
    ByteWriter sent_bytes_;
};

}  // namespace weft::detail::net
