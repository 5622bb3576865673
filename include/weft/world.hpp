#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <weft/builtins.hpp>
#include <weft/component.hpp>
#include <weft/detail/world/access.hpp>
#include <weft/detail/world/spawning.hpp>
#include <weft/module.hpp>
#include <weft/options.hpp>
#include <weft/query.hpp>
#include <weft/ranges.hpp>
#include <weft/stats.hpp>

namespace weft {

/// Pages of one world that are kept for the entities spawned in it. From World::pool(), and valid
/// for that world's life.
class Pool {
public:
    /// No world's pool. Spawning in it is an error.
    Pool() = default;

private:
    friend class World;
    explicit Pool(detail::Group& group) : group_(&group) {}
    detail::Group* group_ = nullptr;
};

/// Entities, their components and the pairs between them.
///
/// "An error" means that the call throws Error and changes nothing. Under WorldOptions::strict, an
/// add(), remove() or destroy() that finds nothing to do is one too. A reference to a value stays
/// valid until that component is removed, or until compact(), a restore or a load. Any number of
/// threads may make `const` calls at once. Calls on one entity take time in proportion to what they
/// change or return, unless they say otherwise.
///
/// To read, use get() if the value must be there, find() if it may not be, and read() for a copy.
/// To write, use set() to tell listeners, and get_mut(), find_mut() or ensure() not to. To insert,
/// use add() to keep a value that is there, set() to overwrite it, and emplace() for a type that
/// cannot be moved.
class World {
public:
    /// An empty world with the default options.
    World() : World(WorldOptions{}) {}
    /// An empty world.
    explicit World(const WorldOptions& options)
        : storage_(detail::create_world(options, WEFT_EXCEPTIONS != 0)) {
        take_hold();
    }
    /// Takes over the other's contents, queries and listeners. Any call on the other is then an
    /// error, until it is assigned to.
    World(World&& other) noexcept
        : storage_(std::exchange(other.storage_, &detail::vacant_storage())) {
        take_hold();
    }
    /// Destroys this world's contents, and takes over the other's.
    World& operator=(World&& other) noexcept;
    /// Destroys the entities, with their listeners called, and then the resources, newest first.
    ~World() { destroy_world(storage_); }

    /// \name Entities
    /// @{

    /// Creates an entity with these values, beside others with the same data components.
    template <class... Ts> WEFT_INLINE Entity spawn(Ts&&... values) {
        return detail::spawn_values(*storage_, nullptr, std::forward<Ts>(values)...);
    }
    /// Creates `count` entities with copies of these values. If one throws, those before it stay.
    template <class... Ts> void spawn_n(std::size_t count, Ts... values) {
        detail::spawn_many(storage(), count, nullptr, values...);
    }
    /// The same, for each element of `handles`, which it fills in.
    template <class... Ts> void spawn_n(std::span<Entity> handles, Ts... values) {
        detail::spawn_many(storage(), handles.size(), handles.data(), values...);
    }
    /// As spawn(), with exactly this handle. An error if its index is in use or retired.
    template <class... Ts> Entity spawn_at(Entity handle, Ts&&... values) {
        return detail::spawn_generally(storage(), {.handle = &handle}, std::forward<Ts>(values)...);
    }
    /// As spawn(), in the pool's pages.
    template <class... Ts> Entity spawn_in(Pool pool, Ts&&... values) {
        return detail::spawn_values(storage(), own_pool(storage(), pool.group_),
                                    std::forward<Ts>(values)...);
    }
    /// As spawn(), with ids. Each gets a copy of the value beside it, or the default if that is
    /// null or missing.
    Entity spawn_ids(std::span<const Id> ids, std::span<const void* const> values = {}) {
        return detail::spawn_ids(storage(), ids, values);
    }
    /// The pool of this name, made on first use. Its entities stay in it whatever they come to
    /// hold.
    [[nodiscard]] Pool pool(std::string_view name) { return Pool{storage().slot_table.pool(name)}; }
    /// Confines the indexes of new handles to those from `first` up to, but not including, `end`.
    void set_id_range(std::uint32_t first, std::uint32_t end) {
        detail::set_id_range(storage(), first, end);
    }

    /// Destroys the entity, after all that depends on it. False if it was dead or being destroyed.
    /// It needs no memory. An error for the id of a builtin or a C++ type.
    bool destroy(Entity entity) { return detail::destroy(*storage_, entity); }
    /// Removes every component and pair, and keeps the entity.
    void clear(Entity entity) { detail::clear(storage(), entity); }
    /// Destroys every entity, hidden ones too, as Query::destroy_all() does. Resources, types,
    /// listeners, queries and systems stay, and so do the entities that listeners spawn meanwhile.
    void clear() { detail::clear_world(storage()); }
    /// Whether the handle's entity exists.
    [[nodiscard]] bool alive(Entity entity) const {
        // The look-up has this branch anyway.
        if (WEFT_UNLIKELY(entity.index() >= storage_->entities.dense.size()))
            storage_->require_contents();
        return storage_->alive(entity);
    }
    /// Whether the entity's destruction has begun and not ended, as an on_remove listener may ask.
    [[nodiscard]] bool being_destroyed(Entity entity) const;
    /// The number of living entities, hidden ones too, without those that stand for components.
    [[nodiscard]] std::size_t size() const { return storage().entities.size(); }

    /// @}
    /// \name Components
    /// `T` may be a Pair. Changing a dead entity is an error.
    /// @{

    /// Adds a value-initialised T. False, with nothing changed, if the entity has one.
    template <class T> WEFT_ALWAYS_INLINE bool add(Entity entity) {
        return detail::add_component<std::remove_cvref_t<T>>(*storage_, entity);
    }
    /// The same, with this value.
    template <detail::NoId T> bool add(Entity entity, T value) {
        return detail::add_value(*storage_, entity, value);
    }
    /// Inserts or overwrites.
    template <class T> WEFT_ALWAYS_INLINE void set(Entity entity, T&& value) {
        detail::set_component(*storage_, entity, std::forward<T>(value));
    }
    /// The same, where T is named and the value is to be copied.
    template <detail::NoReference T>
    WEFT_ALWAYS_INLINE void set(Entity entity, const std::type_identity_t<T>& value) {
        detail::set_component(*storage_, entity, value);
    }
    /// Constructs a T in place. An aggregate takes the arguments as its members, with numbers
    /// converted. An error if the entity has one.
    template <class T, class... Args>
    WEFT_ALWAYS_INLINE void emplace(Entity entity, Args&&... args) {
        detail::emplace_component<T>(*storage_, entity, std::forward<Args>(args)...);
    }
    /// Removes T. False if the entity is dead or has none.
    template <class T> WEFT_ALWAYS_INLINE bool remove(Entity entity) {
        return detail::remove_component<std::remove_cvref_t<T>>(*storage_, entity);
    }
    /// Removes T from every entity, hidden ones too. For only some, use Query::remove_all().
    template <class T> void remove_all() { remove_everywhere(storage(), detail::key_for<T>); }
    /// Whether the entity is alive and has all of these.
    template <class T, class... Others>
    [[nodiscard]] WEFT_ALWAYS_INLINE bool has(Entity entity) const {
        return (detail::has_component<std::remove_cvref_t<T>>(*storage_, entity) && ... &&
                has<Others>(entity));
    }
    /// The entity's T; for several types, a tuple of references. An error if one is absent.
    template <class T, class... Others> WEFT_ALWAYS_INLINE decltype(auto) get(Entity entity) const {
        if constexpr (sizeof...(Others) == 0) {
            return static_cast<const detail::ValueOf<T>&>(
                detail::get_component<std::remove_cvref_t<T>>(*storage_, entity));
        } else {
            return std::tuple<const detail::ValueOf<T>&, const detail::ValueOf<Others>&...>{
                get<T>(entity), get<Others>(entity)...};
        }
    }
#ifndef WEFT_CONST_GET
    /// Gives a `T&` for older programs, although no change filter or history sees a write through
    /// it. Defining WEFT_CONST_GET takes this overload away; a program's files may differ in that.
    template <class T>
    WEFT_ALWAYS_INLINE detail::Qualified<std::remove_reference_t<T>>& get(Entity entity) {
        if constexpr (std::is_same_v<std::remove_reference_t<T>, Name>)
            expect_renaming(*storage_, entity);
        return detail::get_component<std::remove_cvref_t<T>>(*storage_, entity);
    }
#endif
    /// As get(), for writing. It counts as a change for filters, and calls no listener.
    template <class T, class... Others> WEFT_ALWAYS_INLINE decltype(auto) get_mut(Entity entity) {
        if constexpr (sizeof...(Others) == 0) {
            return required(find_mut<T>(entity), *storage_, "get_mut", entity, detail::key_for<T>);
        } else {
            get<T, Others...>(entity);
            return std::tuple<detail::ValueOf<T>&, detail::ValueOf<Others>&...>{
                get_mut<T>(entity), get_mut<Others>(entity)...};
        }
    }
    /// As get_mut(), after an add() if the entity has no T.
    template <class T> detail::ValueOf<T>& ensure(Entity entity) {
        if (auto* held = find_mut<T>(entity)) return *held;
        detail::add_default<T>(*storage_, "ensure", entity, detail::key_for<T>);
        return required(find_mut<T>(entity), *storage_, "ensure", entity, detail::key_for<T>);
    }
    /// The entity's T, or null if the entity is dead or has none.
    template <class T>
    [[nodiscard]] WEFT_ALWAYS_INLINE const detail::ValueOf<T>* find(Entity entity) const {
        return detail::find_component<std::remove_cvref_t<T>>(*storage_, entity);
    }
    /// As find(), for writing. It counts as a change for filters, and calls no listener.
    template <class T>
    [[nodiscard]] WEFT_ALWAYS_INLINE detail::ValueOf<T>* find_mut(Entity entity) {
        return detail::find_for_writing<std::remove_cvref_t<T>>(*storage_, entity);
    }
    /// A copy of the entity's T, in any layout. An error if it is absent.
    template <class T> WEFT_ALWAYS_INLINE detail::ValueOf<T> read(Entity entity) const {
        return detail::read_component<std::remove_cvref_t<T>>(*storage_, entity);
    }
    /// Tells change filters and on_change listeners that the entity's T was written.
    template <class T> void modified(Entity entity) {
        detail::modified(storage(), entity, detail::key_for<T>);
    }

    /// @}
    /// \name Pairs
    /// As the calls above, for the pair of the relation `R` and a target. A dead target is an
    /// error.
    /// @{

    /// Links the entity to the target. Under an exclusive relation that replaces the old target.
    /// False if the pair is there already. An error if it would close a cycle of ChildOf.
    template <class R> bool add(Entity entity, detail::TargetFor<R> target) {
        return add_pair(*storage_, entity, detail::key_for<R>, target);
    }
    /// Inserts or overwrites the pair's value.
    template <class R> void set(Entity entity, Entity target, R&& value) {
        put(storage(), "set", entity, detail::key_to<R>(target), detail::Put::set,
            detail::source_of(std::forward<R>(value)));
    }
    /// The same, where R is named and the value is to be copied.
    template <detail::NoReference R>
    void set(Entity entity, Entity target, const std::type_identity_t<R>& value) {
        set<const R&>(entity, target, value);
    }
    /// Removes the pair; with `any`, all of the relation's.
    template <class R> bool remove(Entity entity, detail::TargetFor<R> target) {
        return detail::remove(*storage_, entity, detail::key_to<R>(target));
    }
    /// Removes the pair from every entity. The target may be `any`.
    template <class R> void remove_all(detail::TargetFor<R> target) {
        remove_everywhere(storage(), detail::key_to<R>(target));
    }
    /// Whether the entity has the pair. The target may be `any`.
    template <class R> [[nodiscard]] bool has(Entity entity, detail::TargetFor<R> target) const {
        return has_id(storage(), entity, detail::key_to<R>(target));
    }
    /// The pair's value. An error if it is absent.
    template <class R> const R& get(Entity entity, Entity target) const {
        return required(find<R>(entity, target), *storage_, "get", entity,
                        detail::key_to<R>(target));
    }
    /// As get(), for writing.
    template <class R> R& get_mut(Entity entity, Entity target) {
        return required(find_mut<R>(entity, target), *storage_, "get_mut", entity,
                        detail::key_to<R>(target));
    }
    /// As get_mut(), after an add() if the pair is absent.
    template <class R> R& ensure(Entity entity, Entity target) {
        if (R* held = find_mut<R>(entity, target)) return *held;
        const detail::Key key = detail::key_to<R>(target);
        detail::add_default<R>(*storage_, "ensure", entity, key);
        return required(find_mut<R>(entity, target), *storage_, "ensure", entity, key);
    }
    /// The pair's value, or null.
    template <class R> [[nodiscard]] const R* find(Entity entity, Entity target) const {
        static_assert(!detail::is_tag<R>, "weft: a tag has no value. Use has<R>().");
        return static_cast<const R*>(find_value(storage(), entity, detail::key_to<R>(target)));
    }
    /// As find(), for writing.
    template <class R> [[nodiscard]] R* find_mut(Entity entity, Entity target) {
        static_assert(!detail::is_tag<R>, "weft: a tag has no value. Use has<R>().");
        return static_cast<R*>(find_to_write(storage(), entity, detail::key_to<R>(target)));
    }
    /// A copy of the pair's value. An error if it is absent.
    template <class R> R read(Entity entity, Entity target) const { return get<R>(entity, target); }
    /// Tells change filters and on_change listeners that the pair's value was written.
    template <class R> void modified(Entity entity, Entity target) {
        detail::modified(storage(), entity, detail::key_to<R>(target));
    }
    /// The entity's nth target in the order linked, or null. Linear in `n`.
    template <class R> [[nodiscard]] Entity target(Entity entity, std::size_t n = 0) const {
        return find_target(storage(), entity, detail::key_for<R>, n);
    }
    /// The entity's targets, in the order linked.
    template <class R> [[nodiscard]] Links targets(Entity entity) const {
        return targets(entity, resolve(storage(), detail::key_for<R>).first);
    }
    /// The entities that have this one as a target, in the order linked.
    template <class R> [[nodiscard]] Links sources(Entity entity) const {
        return sources(entity, resolve(storage(), detail::key_for<R>).first);
    }

    /// @}
    /// \name Hierarchies and prefabs
    /// @{

    /// The entity's parent, or null: short for `target<ChildOf>()`.
    [[nodiscard]] Entity parent(Entity entity) const { return target<ChildOf>(entity); }
    /// The entity's children, in the order linked: short for `sources<ChildOf>()`.
    [[nodiscard]] Links children(Entity entity) const {
        return sources(entity, storage().registry.child_of->id);
    }
    /// All that lies below the entity, depth first, each parent before its children.
    [[nodiscard]] Relatives descendants(Entity entity) const { return {storage(), entity, true}; }
    /// The entity's parent, then that one's, and so on.
    [[nodiscard]] Relatives ancestors(Entity entity) const { return {storage(), entity, false}; }
    /// The entity at a path of Names, such as "ship/turret", that starts at one without a parent;
    /// or null. Of several, the one with the lowest handle. Spare slashes make no difference, and a
    /// handle stands for an entity without a Name, as in path().
    ///
    /// The time follows the length of the path. The first call in a world with many names builds an
    /// index, and later ones catch up with what has changed; both can allocate.
    [[nodiscard]] Entity lookup(std::string_view path) const {
        return look_up(storage(), path, nullptr);
    }
    /// The same, for a path that starts at a child of `root`.
    [[nodiscard]] Entity lookup(std::string_view path, Entity root) const {
        return look_up(storage(), path, &root);
    }
    /// As lookup(), among the prefabs and their descendants only. An instance has its prefab's
    /// Name, so lookup() may give either.
    [[nodiscard]] Entity find_prefab(std::string_view path) const {
        return look_up(storage(), path, nullptr, detail::Among::prefabs);
    }
    /// The Names from the entity's root down to it, joined by `/`. A handle stands in for a missing
    /// one.
    [[nodiscard]] std::string path(Entity entity) const { return path_of(storage(), entity); }

    /// Copies an entity and its descendants, without Prefab, and returns the new root, which has no
    /// parent.
    ///
    /// The overrides replace or add to the root's values. Pairs, entity tags and described entity
    /// fields that point inside the tree are redirected to the copies. An error if a value cannot
    /// be copied.
    template <class... Ts> Entity instantiate(Entity prefab, Ts&&... overrides) {
        return detail::instantiate(storage(), prefab,
                                   detail::Parts<Ts...>{std::forward<Ts>(overrides)...}.list(), 1);
    }
    /// Makes `count` instances, side by side. If one throws, those before it stay.
    template <class... Ts> void instantiate_n(std::size_t count, Entity prefab, Ts... overrides) {
        detail::instantiate_many(storage(), count, nullptr, prefab, overrides...);
    }
    /// The same, for each element of `roots`, which it fills in.
    template <class... Ts>
    void instantiate_n(std::span<Entity> roots, Entity prefab, Ts... overrides) {
        detail::instantiate_many(storage(), roots.size(), roots.data(), prefab, overrides...);
    }

    /// @}
    /// \name Ids at run time
    /// The twins of the typed calls. A value is the address of an object of the id's type.
    /// @{

    /// As add<T>(). Any living entity can be added as a tag.
    bool add(Entity entity, Id id) {
        if (id.is_pair())
            return add_pair(*storage_, entity, detail::key_of(id.relation()), id.target());
        return put(*storage_, "add", entity, detail::key_of(id), detail::Put::add, {});
    }
    /// As remove<T>(). Either half of a pair may be `any`.
    bool remove(Entity entity, Id id) {
        return detail::remove(*storage_, entity, detail::key_of(id));
    }
    /// As remove_all<T>(). Either half of a pair may be `any`.
    void remove_all(Id id) { remove_everywhere(storage(), detail::key_of(id)); }
    /// As has<T>(). Either half of a pair may be `any`.
    [[nodiscard]] bool has(Entity entity, Id id) const {
        return has_id(storage(), entity, detail::key_of(id));
    }
    /// As modified<T>().
    void modified(Entity entity, Id id) { detail::modified(storage(), entity, detail::key_of(id)); }
    /// As set(), with a copy of `value`, which must be null exactly if the id is a tag.
    void set_raw(Entity entity, Id id, const void* value) { put_raw(*storage_, entity, id, value); }
    /// As get<T>(). An error for a tag, and under the `fields` layout.
    const void* get_raw(Entity entity, Id id) const {  // NOLINT(modernize-use-nodiscard): it checks
        const void* value = value_at_hand(*storage_, entity, id);
        return value != nullptr ? value : detail::get_raw(storage(), entity, detail::key_of(id));
    }
    /// As get_raw(), for writing.
    void* get_mut_raw(Entity entity, Id id);
    /// As ensure<T>(). An error for a tag, and under the `fields` layout.
    void* ensure_raw(Entity entity, Id id);
    /// As find<T>(). An error for a tag, and under the `fields` layout.
    [[nodiscard]] const void* find_raw(Entity entity, Id id) const {
        const void* value = value_at_hand(*storage_, entity, id);
        return value != nullptr
                   ? value
                   : detail::find_raw(storage(), "find_raw", entity, detail::key_of(id));
    }
    /// As read<T>(): assigns the value, in any layout, to the object at `out`.
    void read_raw(Entity entity, Id id, void* out) const {
        read_value(storage(), "read_raw", entity, detail::key_of(id), out);
    }
    /// As target<R>().
    [[nodiscard]] Entity target(Entity entity, Entity relation, std::size_t n = 0) const {
        return find_target(storage(), entity, detail::key_of(relation), n);
    }
    /// As targets<R>().
    [[nodiscard]] Links targets(Entity entity, Entity relation) const {
        return {storage(), relation, detail::Side::source, entity};
    }
    /// As sources<R>().
    [[nodiscard]] Links sources(Entity entity, Entity relation) const {
        return {storage(), relation, detail::Side::target, entity};
    }
    /// All that the entity holds: components by name, entity tags by handle, then pairs as linked.
    [[nodiscard]] std::vector<Id> ids(Entity entity) const { return list_ids(storage(), entity); }
    /// Whether the id has no value.
    [[nodiscard]] bool is_tag(Id id) const;

    /// @}
    /// \name Component types
    /// @{

    /// Makes T known to the world, and gives access to its id, traits and listeners.
    template <class T> Component<std::remove_cv_t<T>> component() {
        static_assert(
            !detail::is_pair<T>,
            "weft: traits and listeners belong to a relation, not to one Pair. Name the relation.");
        return {storage(), declare_component(storage(), detail::type_info<std::remove_cv_t<T>>)};
    }
    /// The same for any living entity, as a component, a tag or a relation.
    [[nodiscard]] Component<void> component(Entity id) { return {storage(), id}; }
    /// Defines a component at run time and returns its id. An error if the name is taken.
    Entity define(const ComponentSpec& spec) { return define_component(storage(), spec); }
    /// Runs the module's declarations, unless they have been run. An error if the world already
    /// knows one of its types, which would then have another id.
    void apply(const Module& module);
    /// The ids of the types that the world knows, builtins too, in order.
    [[nodiscard]] std::vector<Entity> components() const { return list_components(storage()); }
    /// The component whose ComponentInfo has this name, or null.
    [[nodiscard]] Entity find_component(std::string_view name) const;
    /// What the world knows about an id. An error if it is dead. To change that, use component().
    [[nodiscard]] ComponentInfo info(Entity id) const { return component_info(storage(), id); }

    /// @}
    /// \name Queries
    /// @{

    /// The entities that match these terms. Nothing is searched until the query is run.
    template <class... Terms> [[nodiscard]] Query<Terms...> query() { return {storage(), false}; }
    /// The same, for reading only. It registers no type: one that the world has not met matches
    /// nothing. A batch operation, a watch, a change filter or parents_first() on it is an error.
    template <class... Terms> [[nodiscard]] Query<Terms...> query() const {
        static_assert(((detail::Fetch<Terms>::access == detail::Access::read) && ...),
                      "weft: a const World gives only const access. Spell each term const T.");
        return {storage(), true};
    }

    /// @}
    /// \name Resources
    /// One value of a type for the whole world, at an address that lasts until it is removed.
    /// @{

    /// Inserts or overwrites.
    template <class T> void set_resource(T&& value) {
        detail::set_resource(storage(), detail::type_info<std::remove_cvref_t<T>>,
                             detail::source_of(std::forward<T>(value)));
    }
    /// The same, where T is named and the value is to be copied.
    template <detail::NoReference T> void set_resource(const std::type_identity_t<T>& value) {
        set_resource<const T&>(value);
    }
    /// Constructs a T in place, as emplace() does. An error if the world has one.
    template <class T, class... Args> T& emplace_resource(Args&&... args) {
        auto build = detail::builder<T>(std::forward<Args>(args)...);
        return *static_cast<T*>(
            detail::set_resource(storage(), detail::type_info<T>, detail::source_from(build)));
    }
    /// The world's T. An error if it has none.
    template <class T>
    const T& resource() const {  // NOLINT(modernize-use-nodiscard): it also checks
        const T* value = find_resource<T>();
        if (value == nullptr) fail_no_resource(storage(), detail::type_info<std::remove_cv_t<T>>);
        return *value;
    }
    /// As resource(), for writing. It counts as a change for resource_changed().
    template <class T> T& resource_mut() {
        T* value = find_resource_mut<T>();
        if (value == nullptr) fail_no_resource(storage(), detail::type_info<std::remove_cv_t<T>>);
        return *value;
    }
    /// The world's T, or null.
    template <class T> [[nodiscard]] const T* find_resource() const {
        return static_cast<const T*>(
            detail::find_resource(storage(), detail::type_info<std::remove_cv_t<T>>));
    }
    /// As find_resource(), for writing.
    template <class T> [[nodiscard]] T* find_resource_mut() {
        return static_cast<T*>(
            find_resource_to_write(storage(), detail::type_info<std::remove_cv_t<T>>));
    }
    /// Whether the world has a T.
    template <class T> [[nodiscard]] bool has_resource() const {
        return find_resource<T>() != nullptr;
    }
    /// Destroys the world's T. False if it has none.
    template <class T> bool remove_resource() {
        return detail::remove_resource(storage(), detail::type_info<std::remove_cv_t<T>>);
    }

    /// @}
    /// \name Upkeep
    /// @{

    /// Makes room for `count` more entities with these components, so that spawning them allocates
    /// nothing. For a Pair, ChildOf or a relation in use, it makes room for as many links.
    template <class... Ts> void reserve(std::size_t count) {
        const detail::Key keys[] = {detail::key_for<Ts>..., {}};
        detail::reserve(storage(), {keys, sizeof...(Ts)}, count,
                        &detail::recipe_key<std::remove_cv_t<Ts>...>);
    }
    /// Regroups entities into dense runs, by data components and then by tags, and gives back
    /// the memory that only an earlier peak needed.
    ///
    /// Handles stay valid; references and the order of iteration do not. An entity with a value
    /// that cannot be moved without throwing stays put. Returns the number of moves. An error
    /// inside a loop or a listener.
    std::size_t compact() { return compact(~std::size_t{0}); }
    /// The same, but it stops within this many moves and frees nothing. The next call carries on.
    std::size_t compact(std::size_t max_entities_moved) {
        return detail::compact(storage(), max_entities_moved);
    }
    /// Checks every invariant, in linear time. An error if one is broken.
    void validate() const { detail::validate(storage()); }
    /// The entity's name, components, pairs and described values, for people to read.
    [[nodiscard]] std::string describe(Entity entity) const {
        return describe_entity(storage(), entity);
    }
    /// Memory and page occupancy, in all and for each component.
    [[nodiscard]] WorldStats stats() const { return world_stats(storage()); }

    /// @}

private:
    friend struct detail::Internals;
    World(std::in_place_t /*adopt*/, detail::Storage& storage) : storage_(&storage) {
        if (storage.holder == 0) {
            take_hold();
        } else if (!storage.has_views) {
            storage.has_views = true;
        }
    }
    void take_hold() noexcept {
        if (!storage_->vacant) storage_->holder = reinterpret_cast<std::uintptr_t>(this);
    }
    /// An error if the world was moved from. The calls that use `storage_` itself find that out
    /// when they leave their inline paths.
    [[nodiscard]] WEFT_ALWAYS_INLINE detail::Storage& storage() const {
        storage_->require_contents();
        return *storage_;
    }
    detail::Storage* storage_;
};

namespace detail {

/// The way in for the library's later layers.
struct Internals {
    /// A World over existing contents, which it destroys unless release() comes first.
    static World adopt(Storage& storage) { return {std::in_place, storage}; }
    static void release(World& world) { world.storage_ = nullptr; }
    static auto& scheduler(const auto& schedule) { return schedule.scheduler(); }
    static Storage& storage(World& world) { return world.storage(); }
    static const Storage& storage(const World& world) { return world.storage(); }
    template <class... Terms> static QuerySpec& spec(Query<Terms...>& query) { return query.spec_; }
    template <class... Terms> static const QuerySpec& spec(const Query<Terms...>& query) {
        return query.spec_;
    }
};

}  // namespace detail
}  // namespace weft
