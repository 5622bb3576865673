// Copies or moves entities into a world under new handles.

#include <weft/detail/query/cursor.hpp>

#include "mutation/inheritance.hpp"
#include "mutation/spawn_scope.hpp"
#include "relations/tree.hpp"
#include "snapshot/frame.hpp"
#include "snapshot/moved_values.hpp"
#include "snapshot/transfer.hpp"
#include "storage/values.hpp"

namespace weft {
namespace detail {
namespace {

// The ids that a merge has opened in its world. What it cannot finish with is taken back.
class NewIds : Pinned {
public:
    explicit NewIds(State& state) : state_(state), entities_(state.heap), defined_(state.heap) {}
    ~NewIds() {
        for (Column* column : entities_) {
            --column->pins;
            state_.registry.release_if_unused(*column);
        }
        for (const Entity id : defined_) destroy(state_, id);
    }

    Column& open(Entity id) {
        entities_.reserve(entities_.size() + 1);
        entities_.push_reserved(&state_.registry.open(id));
        ++entities_.back()->pins;
        return *entities_.back();
    }
    Column& define(const ComponentSpec& spec) {
        defined_.reserve(defined_.size() + 1);
        defined_.push_reserved(define_component(state_, spec));
        return *state_.registry.find(defined_.back());
    }
    void keep() { defined_.clear(); }

private:
    State& state_;
    Vector<Column*> entities_;
    Vector<Entity> defined_;
};

}  // namespace

struct MergeRules {
    const char* operation = "merge";
    Transfer transfer = Transfer::copy;
    bool transients_too = false;
    /// Whether the originals are to be destroyed, and so can give up what cannot be copied.
    bool moves = false;
    /// As for merge_scratch().
    const HashMap* stand_ins = nullptr;
};

/// The nth entity of the birth is the copy of the nth of `originals`.
class Merger : Pinned {
public:
    Merger(State& into, const State& from, const MergeRules& rules)
        : into_(into), from_(from), rules_(rules), ids_(into) {
        Call{into, rules.operation, nullptr, {}}.require_unlocked();
    }

    void select(const Page& page, std::uint32_t w, Word bits) {
        for (const std::uint32_t bit : SetBits{bits & ~page.dying[w]}) {
            if (!stood_for(page.handles[w * 64 + bit]))
                originals_.push_back(page.number * page_slots + w * 64 + bit);
        }
    }

    void select(const QuerySpec& matches) {
        Pass pass{matches, Purpose::inspect};
        for (Cursor cursor{pass}; cursor.next();) {
            for (const std::uint32_t w : SetBits{cursor.words})
                select(*cursor.page, w, cursor.mask[w]);
        }
    }

    /// Selects all that lies below what is selected. `marks` is empty, and of the source.
    void select_descendants(SlotSet& marks) {
        for (const Slot slot : originals_) marks.set(slot);
        for (const Slot root : originals_) {
            // A match below another has a walk of its own.
            for (Slot slot = next_in_subtree(from_, root, root); slot != none;) {
                const bool is_new = !marks.has(slot) && !is_component_id(from_.handle(slot));
                if (is_new) marks.set(slot);
                slot = next_in_subtree(from_, root, slot, is_new);
            }
        }
        originals_.clear();
        for (auto page = marks.next_page(0); page != none; page = marks.next_page(page + 1)) {
            for (std::uint32_t w = 0; w < page_words; ++w)
                select(*from_.slot_table.pages[page], w, marks.words(page)[w]);
        }
    }

    /// What a listener throws is left in `thrown`.
    HandleMap run(FirstException& thrown) {
        for (const Slot slot : originals_) survey(slot);
        std::sort(pairs_.begin(), pairs_.end(), [&](const HeldId& a, const HeldId& b) {
            return from_.edges[a.edge].serial < from_.edges[b.edge].serial;
        });
        SpawnScope birth{into_};
        MovedValues moved{into_.heap};
        moved_ = &moved;
        {
            // A copy constructor that changed either world would pull it from under the copy.
            const StructureLock lock_source{from_};
            const StructureLock lock_target{into_};
            for (const Slot slot : originals_) birth.add_entity(group_like(slot));
            birth.issue();
            list_copies(birth.slots());
            for (std::size_t i = 0; i < originals_.size(); ++i)
                copy_ids(birth, originals_[i], birth.slots()[i]);
            for (const HeldId pair : pairs_) copy_pair(birth, pair);
            moved.redirect(map_handle, this);
        }
        birth.publish();
        moved.keep();
        ids_.keep();
        thrown.run([&] { birth.announce(); });
        return std::move(map_);
    }

    HandleMap run() {
        FirstException thrown;
        HandleMap copies = run(thrown);
        thrown.rethrow();
        return copies;
    }

private:
    static Entity map_handle(void* self, Entity entity) {
        return static_cast<Merger*>(self)->copy_of(entity);
    }

    [[nodiscard]] bool is_left_out(const Column& column) const {
        return !rules_.transients_too && is_transient(column);
    }

    // Null unless the entity is a stand-in.
    [[nodiscard]] Entity stood_for(Entity original) const {
        const std::uint64_t* living =
            rules_.stand_ins != nullptr ? rules_.stand_ins->find(original.bits()) : nullptr;
        return living != nullptr ? Entity::from_bits(*living) : Entity{};
    }

    // The column here for a component of the other world, if it has one yet.
    [[nodiscard]] Column* known_as(const Column& component) const {
        if (Column* met = components_.find_pointer<Column>(component.id.bits())) return met;
        if (component.retired) return nullptr;
        return component.role == Role::type ? into_.registry.find(*component.type)
                                            : into_.registry.find(component.type->label());
    }

    // Makes a component known here. One that is new brings its traits.
    void meet(const Column& component) {
        if (component.role == Role::entity || components_.find(component.id.bits()) != nullptr)
            return;
        Column* column = known_as(component);
        if (column == nullptr) {
            column = component.role == Role::type ? &into_.registry.declare(*component.type)
                                                  : &ids_.define(Registry::spec_of(component));
            into_.registry.set_traits(*column, component.traits);
        } else if (component.role == Role::defined &&
                   (column->role != Role::defined ||
                    Registry::spec_of(*column) != Registry::spec_of(component))) {
            into_.fail(ErrorCode::name_conflict,
                       std::string{rules_.operation} +
                           "() found that the two worlds define the component " +
                           std::string{component.type->label()} +
                           " differently. Give both the same definition, or rename one.");
        }
        components_.put_pointer(component.id.bits(), column);
    }

    [[nodiscard]] bool keeps_prefab(Slot slot) const {
        const Column* instance_of = from_.registry.instance_of;
        const Outgoing* link = instance_of != nullptr ? outgoing_of(*instance_of, slot) : nullptr;
        return link != nullptr &&
               (stood_for(from_.handle(link->target)) ||
                std::binary_search(originals_.begin(), originals_.end(), link->target));
    }

    // Whether an id belongs to a link whose prefab does not come along.
    [[nodiscard]] bool is_of_ended_link(Slot slot, HeldId id) const {
        if (!Registry::is_link_id(id.column->id)) return false;
        if (id.column->id != Registry::part_of_id || id.edge == none) return !keeps_prefab(slot);
        const Slot root = from_.edges[id.edge].target();
        return !stood_for(from_.handle(root)) && !keeps_prefab(root);
    }

    // Fills `holdings_`. An instance that leaves its prefab behind becomes a plain one, and takes
    // the shared values along.
    void list_holdings(Slot slot) {
        holdings_.clear();
        list_held_ids(from_, slot, holdings_);
        for (std::size_t i = holdings_.size(); i-- > 0;) {
            if (is_of_ended_link(slot, holdings_[i])) holdings_.erase(i);
        }
        if (from_.registry.instance_of == nullptr || keeps_prefab(slot)) return;
        for_each_inherited(from_, slot, [&](Column& column, Slot /*holder*/) {
            const auto is_it = [&](HeldId id) { return id.column == &column && id.edge == none; };
            if (std::ranges::none_of(holdings_, is_it)) holdings_.push_back({&column, none});
        });
        sort_held_ids(from_, {holdings_.data(), holdings_.size()});
    }

    void survey(Slot slot) {
        list_holdings(slot);
        for (const HeldId holding : holdings_) {
            const Key key = key_of(from_, holding);
            const Column* home = value_column(from_, key);
            if (is_left_out(*key.column) || (home != nullptr && is_left_out(*home))) continue;
            if (home != nullptr && rules_.moves) {
                MovedValues::require_movable(into_, *home->type);
            } else if (home != nullptr) {
                require_copyable(into_, rules_.operation, *home->type, rules_.transfer);
            }
            meet(*key.column);
            if (!key.pair) continue;
            if (is_component_id(key.target)) meet(*from_.registry.find(key.target));
            pairs_.push_back(holding);
        }
    }

    Group& group_like(Slot original) {
        const Group& home = *from_.page(original).group;
        if (home.kind == Group::Kind::local_pool)
            return local_pool(into_, {home.name.data(), home.name.size()});
        if (home.kind == Group::Kind::pool)
            return into_.slot_table.pool({home.name.data(), home.name.size()});
        key_.clear();
        from_.for_each_column(original, [&](const Column& column) {
            if (column.is_id() && column.is_paged() && !is_left_out(column) &&
                (column.id != Registry::prefab_base_id || keeps_prefab(original)))
                key_.push_back(known_as(column));
        });
        if (home.is_local()) return local_group(into_, {key_.data(), key_.size()});
        return into_.slot_table.data_group({key_.data(), key_.size()});
    }

    void list_copies(const Vector<Slot>& slots) {
        map_.entries_.reserve(originals_.size());
        for (std::size_t i = 0; i < originals_.size(); ++i)
            map_.entries_.push_back({from_.handle(originals_[i]), into_.handle(slots[i])});
        for (const HandleMap::Entry& entry : map_) {
            if (const Column* own = from_.registry.find(entry.original))
                into_.registry.set_traits(ids_.open(entry.copy), own->traits);
        }
        std::sort(map_.entries_.begin(), map_.entries_.end(),
                  [](const auto& a, const auto& b) { return a.original < b.original; });
    }

    [[nodiscard]] Entity copy_of(Entity original) const {
        if (!original || original == any) return original;
        if (const Entity living = stood_for(original)) return living;
        if (!is_component_id(original)) return map_[original];
        const Column* component = from_.registry.find(original);
        const Column* column = component != nullptr ? known_as(*component) : nullptr;
        return column != nullptr ? column->id : Entity{};
    }

    // Adds an id of the other world to a copy, unless part of that id was left behind.
    void add(SpawnScope& birth, Slot slot, Id id, void* value) {
        const Key original = key_of(id);
        const Entity first = copy_of(original.first);
        const Entity target = original.pair ? copy_of(original.target) : Entity{};
        if (!first || (original.pair && !target)) return;
        const Key key = resolve(into_, key_of(original.pair ? pair(first, target) : Id{first}));
        const Column* home = value_column(into_, key);
        auto build = [&](void* to) {
            const TypeInfo& type = *home->type;
            if (rules_.moves && type.copy == nullptr) return moved_->move(type, to, value);
            transfer_value(type, to, value);
            if (type.shape == nullptr || !type.shape->has_entities) return;
            Finally undo{[&] {
                if (type.destroy != nullptr) type.destroy(type, to);
            }};
            map_entities(*type.shape, to, map_handle, this);
            undo.dismiss();
        };
        birth.add({into_, rules_.operation, &key, {}}, slot,
                  home != nullptr ? source_from(build) : Source{});
    }

    void copy_ids(SpawnScope& birth, Slot original, Slot copy) {
        list_holdings(original);
        for (const HeldId holding : holdings_) {
            const Column& column = *holding.column;
            if (holding.edge != none || is_left_out(column)) continue;
            if (column.layout != Layout::fields) {
                add(birth, copy, column.id, column.value(holder_for(from_, column, original)));
                continue;
            }
            WholeValue whole{*column.block(page_of(original)), offset_of(original)};
            add(birth, copy, column.id, whole.get());
        }
    }

    void copy_pair(SpawnScope& birth, HeldId holding) {
        const Entity source = map_[from_.handle(from_.edges[holding.edge].source())];
        add(birth, into_.entities.find(source), key_of(from_, holding).id(),
            from_.edges.value(holding.edge));
    }

    State& into_;
    const State& from_;
    MergeRules rules_;
    MovedValues* moved_ = nullptr;
    NewIds ids_;
    HandleMap map_;
    Vector<Slot> originals_{into_.heap};
    /// In the order linked, which keeps the order of both targets and sources.
    Vector<HeldId> pairs_{into_.heap};
    /// From a component's id there to its column here.
    HashMap components_{into_.heap};
    Vector<HeldId> holdings_{into_.heap};
    Vector<Column*> key_{into_.heap};
};

namespace {

HandleMap merge_world(World& into, const World& from, const MergeRules& rules) {
    const State& source = state_of(Internals::storage(from));
    Merger merger{state_of(Internals::storage(into)), source, rules};
    for (const Page* page : source.slot_table.pages) {
        if (page->local) continue;
        for (std::uint32_t w = 0; w < page_words; ++w) merger.select(*page, w, page->live[w]);
    }
    return merger.run();
}

}  // namespace

HandleMap merge_matches(Storage& into, const QuerySpec& matches) {
    Merger merger{state_of(into), state_of(matches.storage()), {}};
    merger.select(matches);
    return merger.run();
}

HandleMap transfer_matches(const QuerySpec& matches, Storage& into) {
    matches.require_writable("transfer");
    State& from = state_of(matches.storage());
    const Call call{from, "transfer", nullptr, {}};
    call.require_unlocked();
    if (&from == &into) {
        call.fail(ErrorCode::invalid_argument,
                  " was given the query's own world. Give another, or use merge() to make copies.");
    }
    Merger merger{
        state_of(into), from, {.operation = "transfer", .transients_too = true, .moves = true}};
    merger.select(matches);
    merger.select_descendants(*Borrowed<SlotSet>{from.selections, from});
    FirstException thrown;
    HandleMap copies = merger.run(thrown);
    for (const HandleMap::Entry& entry : copies) {
        if (from.alive(entry.original)) thrown.run([&] { destroy(from, entry.original); });
    }
    thrown.rethrow();
    return copies;
}

HandleMap merge_scratch(World& into, World& scratch, const HashMap& stand_ins,
                        bool transients_too) {
    return merge_world(
        into, scratch,
        {.transfer = Transfer::salvage, .transients_too = transients_too, .stand_ins = &stand_ins});
}

}  // namespace detail

Entity HandleMap::operator[](Entity original) const {
    const Entry* found = std::partition_point(
        begin(), end(), [&](const Entry& entry) { return entry.original < original; });
    return found != end() && found->original == original ? found->copy : Entity{};
}

HandleMap merge(World& into, const World& from) { return detail::merge_world(into, from, {}); }

}  // namespace weft
