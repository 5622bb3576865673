#include "net/projection.hpp"

#include "doors/builder_live.hpp"

namespace weft::detail::net {
namespace {

// The Source of a value that is decoded in place. `decode` must outlive it.
template <class Decode> Source decoded_from(Decode& decode) {
    if (decode.type == nullptr || decode.type->shape == nullptr) return {};
    const auto construct = [](void* value, void* self) {
        io::Filler filler{static_cast<Decode*>(self)->type->column, *static_cast<Decode*>(self)};
        decltype(filler)::construct(value, &filler);
    };
    return {construct, [](void* value, void* self) { (*static_cast<Decode*>(self))(value); },
            &decode};
}

std::uint64_t hash_of_key(std::size_t type, Bytes bytes) { return hash_bytes(bytes) + type; }

}  // namespace

Projection::Projection(World& world, const std::unique_ptr<Mirror>& of,
                       const ReplicaOptions& options)
    : world_(world),
      view_(world),
      mirror_(of),
      options_(options),
      marker_(world.component<Replicated>().id()) {}

// Keeps what a listener throws for the end. Without memory there is no going on.
template <class Action> void Projection::step(Action action) {
    try {
        return action();
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const Error& error) {
        if (error.code() == ErrorCode::out_of_memory) throw;
        if (!first_failure_) first_failure_ = std::current_exception();
    } catch (const io::Refusal& refusal) {
        if (!first_failure_)
            first_failure_ =
                std::make_exception_ptr(Error{ErrorCode::unsupported, refusal.message});
    } catch (...) {
        if (!first_failure_) first_failure_ = std::current_exception();
    }
}

void Projection::rethrow() {
    if (first_failure_) std::rethrow_exception(std::exchange(first_failure_, nullptr));
}

void Projection::forget_mirror() { stalled_.clear(); }

std::uint32_t Projection::find_local(Entity local) const {
    const Replicated* mark = std::as_const(world_).find<Replicated>(local);
    if (mark == nullptr || mark->replica != options_.number || mirror_ == nullptr) return none;
    const std::uint32_t number = mirror().find(Entity::from_bits(mark->server));
    // A watch hears of a new entity before on_marked() does.
    return number != none && (mirror()[number].local == local || number == marking_) ? number
                                                                                     : none;
}

// An entity is known before any other listener hears of it. A copy of one is the client's own.
void Projection::on_marked(Entity entity) {
    const Replicated* mark = std::as_const(world_).find<Replicated>(entity);
    if (mark == nullptr || mark->replica != options_.number) return;
    if (marking_ == none || mirror()[marking_].server.bits() != mark->server) {
        world_.remove<Replicated>(entity);
        return;
    }
    Mirrored& item = mirror()[std::exchange(marking_, none)];
    item.local = entity;
    item.undone = false;
    mirror().list_referrers(item.server);
}

Entity Projection::target_of(Entity sent) const {
    return is_component_id(sent) ? catalogue().from_sent(sent) : mirror().to_local(sent);
}

void Projection::apply() {
    if (mirror_ == nullptr) return;
    Ring<std::uint32_t>& work = mirror().work;
    early_spawns_listed_ = false;
    do {
        tree_changed_ = false;
        for (const std::uint32_t number : stalled_) {
            mirror()[number].stalled = false;
            mirror().list(number);
        }
        stalled_.clear();
        for (std::size_t done = 0; !work.empty(); ++done) {
            if (done % 32 == 0) look_ahead();
            const std::uint32_t number = work.pop();
            mirror()[number].listed = false;
            Finally again{[&] { mirror().list(number); }};
            project(number);
            again.dismiss();
        }
    } while (tree_changed_ && !stalled_.empty());
}

// Scattered entities would each wait for their value. Inline, as GCC drops the call of a function
// that only prefetches.
WEFT_INLINE void Projection::look_ahead() const {
    const Ring<std::uint32_t>& work = mirror().work;
    const std::size_t count = std::min<std::size_t>(work.size(), 32);
    Slot slots[32];
    for (std::size_t i = 0; i < count; ++i)
        slots[i] = view_.slot(mirror()[work[work.first() + i]].local);
    for (std::size_t i = 0; i < count; ++i) {
        if (slots[i] == none) continue;
        for (const Encoded& value : mirror()[work[work.first() + i]].values) {
            if (!value.pending) continue;
            prefetch_value(view_, catalogue().type_of(value.key).column, slots[i]);
            break;
        }
    }
}

WEFT_INLINE void Projection::project(std::uint32_t number) {
    Mirrored& item = mirror()[number];
    if (!item.server) return;
    if (WEFT_UNLIKELY(item.departing)) {
        if (!has_children(item)) return depart(number);
        stall(number);
    }
    if (WEFT_UNLIKELY(item.torn)) return;
    if (WEFT_UNLIKELY(item.server == any)) return update_resources(item);
    const bool is_here = item.local && !item.undone;
    // What the client has destroyed stays away, until it reconciles.
    if (is_here && (!is_usable(item.local) || (item.predicted && !item.doubted))) return;
    const Entity parent = parent_in(catalogue(), item.values);
    const bool moves = parent != item.parent || !is_here || item.doubted;
    if (moves && parent && !can_have_parent(number, parent)) return;

    if (!is_here) spawn(number);
    if (!item.undone && is_usable(item.local)) update(item);
    item.doubted = item.kept_back = false;
    if (!moves) return;
    tree_changed_ |= is_here;
    const std::uint32_t old = mirror().find(std::exchange(item.parent, parent));
    if (old != none && mirror()[old].departing) mirror().list(old);
}

bool Projection::can_have_parent(std::uint32_t number, Entity parent) {
    // One that is not here lists its referrers when it comes.
    Entity above = target_of(parent);
    if (!above) return false;
    const Mirrored& item = mirror()[number];
    if (item.undone || !item.local || world_.parent(item.local) == above) return true;
    if (above != item.local && world_.children(item.local).empty()) return true;
    while (above && above != item.local) above = world_.parent(above);
    if (above) stall(number);
    return !above;
}

void Projection::stall(std::uint32_t number) {
    if (mirror()[number].stalled) return;
    stalled_.push_back(number);
    mirror()[number].stalled = true;
}

void Projection::spawn(std::uint32_t number) {
    Mirrored& item = mirror()[number];
    const Replicated mark{item.server.bits(), options_.number};
    const Finally done{[&] { marking_ = none; }};
    if (const Entity early = take_early_spawn(item)) {
        marking_ = number;
        item.doubted = true;
        return step([&] { world_.set(early, mark); });
    }

    // The other direction of a symmetric pair is its target's to give, and a spawn would add it.
    birth_.clear();
    const auto comes_later = [&](const Encoded& value) {
        return is_pairs(value.key) && catalogue().type_of(value.key).column.traits().symmetric;
    };
    for (Encoded& value : item.values) {
        if (value.key >= earlier_bit) continue;
        value.pending = !value.absent && comes_later(value);
        if (value.absent || value.pending) continue;
        const SentType& type = catalogue().type_of(value.key);
        if (!is_pairs(value.key)) {
            birth_.push_back({type.column.id(), {&type, value.bytes()}});
            continue;
        }
        for_each_pair(catalogue(), type, value.bytes(), [&](Entity sent, auto* home, Bytes bytes) {
            if (const Entity target = target_of(sent))
                birth_.push_back({pair(type.column.id(), target), {home, bytes}});
        });
    }
    EntityBuilder newborn{world_};
    newborn.mirror(marker_, {nullptr, nullptr, const_cast<Replicated*>(&mark)});
    for (auto& [id, decode] : birth_) newborn.mirror(id, decoded_from(decode));

    const Entity wish = item.local;
    const Entity last = view_.last_handle(wish.index());
    const bool is_free = wish && !view_.alive(last) && last.generation() < wish.generation();
    marking_ = number;
    item.doubted = false;
    step([&] { newborn.commit(1, nullptr, {.handles = is_free ? &wish : nullptr}); });
}

WEFT_INLINE void Projection::update(Mirrored& item) {
    if (WEFT_UNLIKELY(item.doubted)) remove_unsent(item);
    for (Encoded& value : item.values) {
        if (!value.pending && (!item.doubted || value.key >= earlier_bit)) continue;
        const SentType& type = catalogue().type_of(value.key);
        // Cleared first, as the change may make it pending again.
        value.pending = false;
        Finally again{[&] { value.pending = true; }};
        if (is_pairs(value.key)) {
            set_pairs(item.local, type, value.bytes());
        } else if (value.absent) {
            step([&] { mirror_removal(world_, item.local, type.column.id()); });
        } else if (item.doubted || !overwrite_bytes(item.local, type, value.bytes())) {
            set(item.local, type.column.id(), &type, value.bytes(), item.doubted);
        }
        again.dismiss();
    }
}

// Plain bytes take the world's shortest path. They start as a copy, for the members that are not
// sent.
WEFT_INLINE bool Projection::overwrite_bytes(Entity entity, const SentType& type, Bytes bytes) {
    alignas(std::max_align_t) std::byte value[256];
    const TypeInfo& info = type.column.type();
    const Slot slot = view_.slot(entity);
    if (!info.trivial || info.copy == nullptr || info.size == 0 || info.layout != Layout::paged ||
        info.size > sizeof value || info.alignment > alignof(std::max_align_t) || slot == none ||
        !type.column.has(slot))
        return false;
    copy_short_bytes(
        value,
        {static_cast<const std::byte*>(plain_id(type.column, slot).whole_value()), info.size});
    step([&] {
        type.format.decode(bytes, value);
        mirror_value(world_, "Replica::read", entity, type.column.id(), {nullptr, nullptr, value});
    });
    return true;
}

void Projection::remove_unsent(const Mirrored& item) {
    for (std::size_t position = 0; position < catalogue().types().size(); ++position) {
        const SentType& type = catalogue().types()[position];
        if (!type.on_entities) continue;
        if (view_.find(item.local, type.column.id()) &&
            item.values.find(own_key(position)) == nullptr)
            step([&] { mirror_removal(world_, item.local, type.column.id()); });
        if (type.column.has_links() && item.values.find(pairs_key(position)) == nullptr)
            set_pairs(item.local, type, {});
    }
}

void Projection::update_resources(Mirrored& item) {
    for (Encoded& value : item.values) {
        if (value.key >= earlier_bit || !(value.pending || item.doubted)) continue;
        Decode decode{&catalogue().type_of(value.key), value.bytes()};
        const ColumnView column = decode.type->column;
        step([&] {
            if (!value.absent) return set_resource(world_, column, decoded_from(decode));
            if (column.resource() != nullptr) remove_resource(world_, column);
        });
        value.pending = false;
    }
    item.doubted = false;
}

WEFT_INLINE void Projection::set(Entity entity, Id id, const SentType* home, Bytes bytes,
                                 bool only_if_different) {
    if (!is_usable(entity)) return;
    step([&] {
        const IdView held = only_if_different ? view_.find(entity, id) : IdView{};
        if (held && (!held.home || has_value(held, *home, bytes))) return;
        Decode decode{home, bytes};
        mirror_value(world_, "Replica::read", entity, id, decoded_from(decode));
    });
}

bool Projection::has_value(const IdView& held, const SentType& type, Bytes bytes) {
    const io::EntityMapper same = [](Entity entity) { return entity; };
    held_bytes_.clear();
    sent_bytes_.clear();
    held.with_value([&](const void* value) { io::encode(held_bytes_, *type.shape, value, same); });
    mirror().loose.with_decoded(
        type, bytes, [&](const void* value) { io::encode(sent_bytes_, *type.shape, value, same); });
    return std::ranges::equal(held_bytes_.bytes(), sent_bytes_.bytes());
}

// Pairs that lead to the client's own entities are the client's.
void Projection::set_pairs(Entity entity, const SentType& relation, Bytes pairs) {
    const Entity id = relation.column.id();
    entities_.clear();
    for_each_pair(catalogue(), relation, pairs, [&](Entity sent, auto* /*home*/, Bytes /*value*/) {
        if (const Entity target = target_of(sent)) entities_.push_back(target);
    });
    std::ranges::sort(entities_);
    if (entities_.empty() || !relation.column.traits().exclusive) {
        for (const Entity target : world_.targets(entity, id)) {
            const bool is_sent = is_component_id(target) ? catalogue().find(target) != none
                                                         : find_local(target) != none;
            if (is_sent && !std::ranges::binary_search(entities_, target))
                step([&] { mirror_removal(world_, entity, pair(id, target)); });
        }
    }
    for_each_pair(catalogue(), relation, pairs,
                  [&](Entity sent, const SentType* home, Bytes value) {
                      if (const Entity target = target_of(sent))
                          set(entity, pair(id, target), home, value, true);
                  });
}

bool Projection::has_children(const Mirrored& item) const {
    if (item.undone || !is_usable(item.local)) return false;
    for (const Entity child : world_.children(item.local)) {
        const std::uint32_t known = find_local(child);
        if (known != none && mirror()[known].parent == item.server) return true;
    }
    return false;
}

void Projection::depart(std::uint32_t number) {
    Mirrored& item = mirror()[number];
    const Entity local = item.undone ? Entity{} : item.local;
    if (is_usable(local)) {
        if (on_departure && find_local(local) != none) {
            // Shared, as it may replace itself.
            const auto listener = on_departure;
            step([&] { (*listener)(local, item.died ? Departure::died : Departure::left); });
        }
        cut_links_to(local);
        if (world_.has<Replicated>(local)) step([&] { world_.destroy(local); });
    }
    const Entity server = item.server;
    const std::uint32_t parent = mirror().find(item.parent);
    mirror().release(number);
    mirror().list_referrers(server);
    if (parent != none && mirror()[parent].departing) mirror().list(parent);
}

// So that no cascade on the client takes an entity that the server still has.
void Projection::cut_links_to(Entity entity) {
    for (const SentType& type : catalogue().types()) {
        if (!type.on_entities || !type.column.has_links()) continue;
        for (const Entity source : world_.sources(entity, type.column.id())) {
            if (find_local(source) != none)
                step([&] { mirror_removal(world_, source, pair(type.column.id(), entity)); });
        }
    }
}

void Projection::doubt_all() {
    const std::uint32_t end = mirror_ != nullptr ? mirror().end() : 0;
    // A query would leave out the hidden ones.
    entities_.clear();
    const ColumnView marks = view_.column(marker_);
    for (Slot slot = marks.next_holder(0); slot != none; slot = marks.next_holder(slot + 1)) {
        const Entity entity = view_.handle(slot);
        const bool is_own =
            std::as_const(world_).get<Replicated>(entity).replica == options_.number;
        if (is_own && find_local(entity) == none) entities_.push_back(entity);
    }
    strays_.clear();
    strays_.reserve(entities_.size());
    for (std::uint32_t number = 0; number < end; ++number) {
        Mirrored& item = mirror()[number];
        if (!item.server) continue;
        item.undone = item.local && find_local(item.local) != number;
        item.doubted = true;
        mirror().list(number);
    }
    // One that has left and come again since the restored frame had another handle then.
    for (const Entity entity : entities_) {
        const auto server = Entity::from_bits(std::as_const(world_).get<Replicated>(entity).server);
        const std::uint32_t number = end != 0 && server != any ? mirror().find(server) : none;
        if (number == none || (mirror()[number].local && !mirror()[number].undone)) {
            strays_.push_back(entity);
        } else {
            mirror()[number].local = entity;
            mirror()[number].undone = false;
        }
    }
    for (const Entity stray : strays_) {
        if (end != 0) cut_links_to(stray);
    }
    for (const Entity stray : strays_) {
        if (is_usable(stray)) step([&] { world_.destroy(stray); });
    }
    for (std::uint32_t number = 0; number < end; ++number) {
        Mirrored& item = mirror()[number];
        item.undone = item.local && (item.undone || !is_usable(item.local));
        const std::uint32_t parent = item.undone ? none : find_local(world_.parent(item.local));
        item.parent = parent != none ? mirror()[parent].server : Entity{};
    }
}

void Projection::list_early_spawns() {
    const io::EntityMapper to_sent = [this](Entity entity) {
        if (is_component_id(entity)) return catalogue().to_sent(entity);
        const std::uint32_t number = find_local(entity);
        return number != none ? mirror()[number].server : Entity{};
    };
    early_spawns_.clear();
    for (const Entity id : options_.match_by) {
        const std::uint32_t position = catalogue().find(id);
        if (position == none) continue;
        const SentType& type = catalogue().types()[position];
        world_.query<>().with(id).without<Replicated, Local>().collect(entities_);
        for (const Entity entity : entities_) {
            held_bytes_.clear();
            view_.find(entity, id).with_value([&](const void* value) {
                type.format.encode(held_bytes_, value, to_sent);
            });
            early_spawns_.push_back({hash_of_key(position, held_bytes_.bytes()), entity});
        }
    }
    std::ranges::sort(early_spawns_);
    early_spawns_listed_ = true;
}

Entity Projection::take_early_spawn(const Mirrored& item) {
    for (const Entity id : options_.match_by) {
        const std::uint32_t position = catalogue().find(id);
        const Encoded* key =
            position != none ? item.values.find_present(own_key(position)) : nullptr;
        if (key == nullptr) continue;
        if (!early_spawns_listed_) list_early_spawns();
        for (EarlySpawn& early : std::ranges::equal_range(
                 early_spawns_, hash_of_key(position, key->bytes()), {}, &EarlySpawn::hash)) {
            if (is_usable(early.entity) && !world_.has<Replicated>(early.entity))
                return std::exchange(early.entity, Entity{});
        }
    }
    return {};
}

void Projection::drop_repeated_spawns() {
    if (mirror_ == nullptr || options_.match_by.empty()) return;
    list_early_spawns();
    for (std::uint32_t number = 0; number < mirror().end() && !early_spawns_.empty(); ++number) {
        if (!mirror().to_local(mirror()[number].server)) continue;
        if (const Entity repeat = take_early_spawn(mirror()[number]))
            step([&] { world_.destroy(repeat); });
    }
}

}  // namespace weft::detail::net
