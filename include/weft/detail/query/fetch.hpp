#pragma once

// Turns each kind of term into what a callback is given. A Fetch serves one batch of a cursor:
// admit(i) finishes the matching of offset i where the cursor has left that to the loop, and get(i)
// gives the argument.

#include <weft/detail/query/cursor.hpp>
#include <weft/detail/storage/edge.hpp>
#include <weft/detail/storage/lanes.hpp>
#include <weft/terms.hpp>

namespace weft::detail {

template <class T>
using Qualified = std::conditional_t<std::is_const_v<T>, const ValueOf<T>, ValueOf<T>>;
template <class T>
inline constexpr bool is_split =
    !is_pair<T> && !weft::is_relation<std::remove_cv_t<T>> && in_lanes<std::remove_cv_t<T>>;
template <class T>
inline constexpr bool is_paged = is_dense<std::remove_cv_t<T>> && !is_tag<T> && !is_split<T>;
template <class T>
inline constexpr Access access_of = std::is_const_v<T> || is_tag<T> ? Access::read : Access::write;

/// What a term gives once a static_assert has refused it, so that no second one follows.
struct Refused {};
template <class Argument>
inline constexpr bool is_refused = std::is_same_v<std::remove_cvref_t<Argument>, Refused>;

/// Stands in for the value of a tag. It has no state to share.
template <class T> inline T tag_object{};

/// Finds the values of one id, in any layout but `fields`, by slot.
template <class T> struct Finder {
    Finder() = default;
    Finder(const Cursor& cursor, const Term& of)
        : storage(&cursor.pass.storage), term(&of), first(cursor.page_number * page_slots) {}
    [[nodiscard]] Qualified<T>* find(Slot slot) const {
        if constexpr (is_tag<T>) {
            return term_holds(*storage, *term, slot) ? &tag_object<ValueOf<T>> : nullptr;
        } else {
            return static_cast<Qualified<T>*>(term_value(*storage, *term, slot));
        }
    }
    const Storage* storage = nullptr;
    const Term* term = nullptr;
    Slot first = 0;
};

WEFT_INLINE Block* block_for(const Cursor& cursor, const Term& term) {
    const Column* column = column_of(cursor.pass.storage, term);
    return column != nullptr ? column->block(cursor.page_number) : nullptr;
}

/// For a required term, whose block a batch proves to be there.
WEFT_INLINE Block* required_block(const Cursor& cursor, const Term& term) {
    return column_of(cursor.pass.storage, term)->view().known_block(cursor.page_number);
}

template <class T> auto span_of(const RunCursor& run, const Term& term) {
    if constexpr (is_tag<T>) {
        static_assert(never<T>, "weft: a tag has no values to make a span of. Use with<T>().");
        return Refused{};
    } else if constexpr (is_split<T>) {
        void* lanes[field_count<std::remove_cv_t<T>>];
        std::size_t field = 0;
        for (void*& lane : lanes) lane = run.values(term, field++);
        return make_field_spans<T>(lanes, lanes[0] != nullptr ? run.end - run.begin : 0);
    } else {
        auto* values = static_cast<Qualified<T>*>(run.values(term));
        return std::span<Qualified<T>>{values, values != nullptr ? run.end - run.begin : 0};
    }
}

/// `T` and `const T`.
template <class T> struct Fetch {
    using Plain = std::remove_cv_t<T>;
    using Argument = std::conditional_t<is_split<T>, Plain, Qualified<T>&>;
    static constexpr Access access = access_of<T>;
    /// Whether get(i) is an element of an array.
    static constexpr bool is_array = is_paged<T>;
    static void add_to(QuerySpec& spec) { spec.add(key_for<T>, Op::require, Test::holds, access); }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term) {
        static_assert(!is_split<T> || std::is_const_v<T>,
                      "weft: the fields layout holds no whole objects to refer to. Use spans(), or "
                      "a const term for a copy.");
        if constexpr (is_paged<T>) {
            place = values_of<Plain>(required_block(cursor, term));
        } else if constexpr (is_split<T>) {
            place = required_block(cursor, term);
        } else {
            place = {cursor, term};
        }
    }
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_ALWAYS_INLINE Argument get(std::size_t i) const {
        if constexpr (is_paged<T>) {
            return place[i];
        } else if constexpr (is_split<T>) {
            return load_lanes<Plain>(place, i);
        } else if constexpr (is_tag<T>) {
            return tag_object<ValueOf<T>>;
        } else {
            return *place.find(place.first + static_cast<Slot>(i));
        }
    }
    static auto span(const RunCursor& run, const Term& term) {
        if constexpr (is_paged<T>) {
            return std::span<T>{values_of<Plain>(required_block(run.cursor, term)) + run.begin,
                                run.end - run.begin};
        } else {
            return span_of<T>(run, term);
        }
    }

    std::conditional_t<is_paged<T>, Plain*, std::conditional_t<is_split<T>, Block*, Finder<T>>>
        place{};
};

template <class T> struct Fetch<T&> : Fetch<T> {
    using Fetch<T>::Fetch;
    static void add_to(QuerySpec& /*spec*/) {
        static_assert(never<T>, "weft: name a query's terms as T or const T, without the &.");
    }
};

/// `T*` and `const T*`.
template <class T> struct Fetch<T*> {
    using Argument = Qualified<T>*;
    static constexpr bool is_array = false;
    static constexpr Access access = access_of<T>;
    static void add_to(QuerySpec& spec) { spec.add(key_for<T>, Op::optional, Test::holds, access); }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term) {
        static_assert(!is_split<T>,
                      "weft: the fields layout holds no whole objects to point at. Use spans().");
        if constexpr (is_paged<T>) {
            place = block_for(cursor, term);
        } else {
            place = {cursor, term};
        }
    }
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_ALWAYS_INLINE Argument get(std::size_t i) const {
        if constexpr (is_paged<T>) {
            return place != nullptr && test_bit(place->words, i) ? values_of<T>(place) + i
                                                                 : nullptr;
        } else {
            return place.find(place.first + static_cast<Slot>(i));
        }
    }
    static auto span(const RunCursor& run, const Term& term) { return span_of<T>(run, term); }

    std::conditional_t<is_paged<T>, Block*, Finder<T>> place{};
};

template <class T> struct Fetch<Parent<T>> {
    using Argument = Parent<T>;
    static constexpr bool is_array = false;
    static constexpr Access access = Access::read;
    static void add_to(QuerySpec& spec, Op op = Op::require) {
        static_assert(
            std::is_const_v<T>,
            "weft: children share their parent's value, so spell the term Parent<const T>.");
        static_assert(!is_split<T>,
                      "weft: the fields layout holds no whole objects for Parent to refer to.");
        spec.add(key_for<T>, op, Test::parent_holds, access);
    }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term)
        : finder(cursor, term),
          links(values_of<Outgoing>(term.bits->block(cursor.page_number))),
          certain(cursor.pass.parents_hold()) {
        const Column* column = column_of(cursor.pass.storage, term);
        directory = column != nullptr ? column : &cursor.pass.storage.no_blocks;
    }
    WEFT_INLINE bool admit(std::size_t i) {
        const Slot parent = links[i].target;
        if constexpr (is_paged<T>) {
            const Directory::View blocks = directory->view();
            if (!certain) {
                const Block* block = blocks.block(page_of(parent));
                if (WEFT_UNLIKELY(block == nullptr || !block->has(offset_of(parent)))) return false;
            }
            value = values_of<T>(blocks.known_block(page_of(parent))) + offset_of(parent);
            return true;
        } else {
            value = finder.find(parent);
            return value != nullptr;
        }
    }
    [[nodiscard]] WEFT_ALWAYS_INLINE Argument get(std::size_t i) const {
        return {finder.storage->handle(links[i].target), value};
    }
    static Refused span(const RunCursor& /*run*/, const Term& /*term*/) {
        static_assert(never<T>, "weft: parents' values do not lie side by side. Use each().");
        return {};
    }

    Finder<T> finder;
    const Directory* directory = nullptr;
    const Outgoing* links = nullptr;
    bool certain = false;
    Qualified<T>* value = nullptr;
};

template <class Relation> struct Fetch<Target<Relation>> {
    using Argument = Target<Relation>;
    static constexpr bool is_array = false;
    static constexpr Access access = access_of<Relation>;
    static void add_to(QuerySpec& spec) {
        spec.add(key_to<Relation>(any), Op::require, Test::holds, access);
    }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term)
        : finder(cursor, term),
          links(values_of<Outgoing>(
              column_of(cursor.pass.storage, term)->outgoing->block(cursor.page_number))) {}
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_ALWAYS_INLINE Argument get(std::size_t i) const {
        return {finder.storage->handle(links[i].target),
                is_tag<Relation> ? nullptr : finder.find(finder.first + static_cast<Slot>(i))};
    }
    static Refused span(const RunCursor& /*run*/, const Term& /*term*/) {
        static_assert(never<Relation>, "weft: targets do not lie side by side. Use each().");
        return {};
    }

    Finder<Relation> finder;
    const Outgoing* links = nullptr;
};

/// A relation's first pairs in the cursor's page, where not every match has one.
struct FirstPairs {
    FirstPairs() = default;
    WEFT_INLINE FirstPairs(const Cursor& cursor, const Column* relation)
        : block(relation != nullptr && relation->outgoing != nullptr
                    ? relation->outgoing->block(cursor.page_number)
                    : nullptr) {}
    /// The slot at the far end, or `none`.
    [[nodiscard]] WEFT_INLINE Slot target(std::size_t i) const {
        return block != nullptr && test_bit(block->words, i) ? values_of<Outgoing>(block)[i].target
                                                             : none;
    }
    Block* block = nullptr;
};

template <class T> struct Fetch<Parent<T>*> {
    using Argument = Parent<T>*;
    static constexpr bool is_array = false;
    static constexpr Access access = Access::read;
    static void add_to(QuerySpec& spec) { Fetch<Parent<T>>::add_to(spec, Op::optional); }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term)
        : finder(cursor, term),
          links(cursor, cursor.pass.storage.registry.child_of),
          column(column_of(cursor.pass.storage, term)) {}
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        const Slot parent = links.target(i);
        Qualified<T>* value = parent != none && column != nullptr ? find(parent) : nullptr;
        if (value == nullptr) return nullptr;
        found = {finder.storage->handle(parent), value};
        return &found;
    }
    [[nodiscard]] WEFT_INLINE Qualified<T>* find(Slot parent) const {
        if constexpr (is_paged<T>) {
            Block* block = column->block(page_of(parent));
            if (block == nullptr || !block->has(offset_of(parent))) return nullptr;
            return values_of<T>(block) + offset_of(parent);
        } else {
            return finder.find(parent);
        }
    }
    static Refused span(const RunCursor& run, const Term& term) {
        return Fetch<Parent<T>>::span(run, term);
    }

    Finder<T> finder;
    FirstPairs links;
    const Column* column = nullptr;
    mutable Parent<T> found{Entity{}, nullptr};
};

template <class Relation> struct Fetch<Target<Relation>*> {
    using Argument = Target<Relation>*;
    static constexpr bool is_array = false;
    static constexpr Access access = access_of<Relation>;
    static void add_to(QuerySpec& spec) {
        spec.add(key_to<Relation>(any), Op::optional, Test::holds, access);
    }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term)
        : finder(cursor, term), links(cursor, column_of(cursor.pass.storage, term)) {}
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        const Slot target = links.target(i);
        if (target == none) return nullptr;
        found = {finder.storage->handle(target),
                 is_tag<Relation> ? nullptr : finder.find(finder.first + static_cast<Slot>(i))};
        return &found;
    }
    static Refused span(const RunCursor& run, const Term& term) {
        return Fetch<Target<Relation>>::span(run, term);
    }

    Finder<Relation> finder;
    FirstPairs links;
    mutable Target<Relation> found{Entity{}, nullptr};
};

template <class T, class Relation> struct Fetch<Up<T, Relation>> {
    using Argument = Up<T, Relation>;
    static constexpr bool is_array = false;
    static constexpr Access access = Access::read;
    static void add_to(QuerySpec& spec, Op op = Op::require) {
        static_assert(
            std::is_const_v<T>,
            "weft: descendants share their ancestor's value, so spell the term Up<const T>.");
        static_assert(!is_split<T>,
                      "weft: the fields layout holds no whole objects for Up to refer to.");
        static_assert(!is_pair<T> && !is_pair<Relation> && !weft::is_relation<std::remove_cv_t<T>>,
                      "weft: Up<const T, R> takes a component and a relation, and no Pair.");
        spec.add(key_through(key_for<T>, key_for<Relation>), op, Test::ancestor_holds, access);
    }

    Fetch() = default;
    WEFT_INLINE Fetch(const Cursor& cursor, const Term& term)
        : finder(cursor, term),
          pass(&cursor.pass),
          links(cursor, term.bits != nullptr ? term.bits->owner : nullptr),
          column(column_of(cursor.pass.storage, term)) {}
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    /// With a null entity if there is no holder.
    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        Slot holder = links.target(i);
        if (column == nullptr) return absent();
        if (holder == none || !column->has(holder))
            holder = nearest_holder(*pass, *finder.term, finder.first + static_cast<Slot>(i));
        if (holder == none) return absent();
        if constexpr (is_paged<T>) {
            return {finder.storage->handle(holder),
                    values_of<T>(column->block(page_of(holder))) + offset_of(holder)};
        } else {
            return {finder.storage->handle(holder), finder.find(holder)};
        }
    }
    static Argument absent() { return {Entity{}, nullptr}; }
    static Refused span(const RunCursor& /*run*/, const Term& /*term*/) {
        static_assert(never<T>, "weft: ancestors' values do not lie side by side. Use each().");
        return {};
    }

    Finder<T> finder;
    const Pass* pass = nullptr;
    FirstPairs links;
    const Column* column = nullptr;
};

template <class T, class Relation> struct Fetch<Up<T, Relation>*> : Fetch<Up<T, Relation>> {
    using Required = Fetch<Up<T, Relation>>;
    using Required::Required;
    using Argument = Up<T, Relation>*;
    static void add_to(QuerySpec& spec) { Required::add_to(spec, Op::optional); }

    [[nodiscard]] WEFT_INLINE Argument get(std::size_t i) const {
        found = Required::get(i);
        return found.entity() ? &found : nullptr;
    }

    mutable Up<T, Relation> found = Required::absent();
};

/// For a term that needs more than the one Term at its own position: it adds the others last.
template <class T> struct Conditions {
    WEFT_ALWAYS_INLINE static void add_to(QuerySpec& /*spec*/) {}
};

/// Not a term, though some libraries spell it so.
template <class Handle>
    requires std::is_same_v<std::remove_const_t<Handle>, Entity>
struct Fetch<Handle> : Fetch<Refused> {
    using Fetch<Refused>::Fetch;
    static void add_to(QuerySpec& /*spec*/) {
        static_assert(
            never<Handle>,
            "weft: Entity is not a term. Leave it out of query<...>(), and take it as the "
            "callback's first parameter.");
    }
};

template <class T> struct Fetch<const Parent<T>*> : Fetch<Parent<T>*> {
    using Fetch<Parent<T>*>::Fetch;
};
template <class Relation> struct Fetch<const Target<Relation>*> : Fetch<Target<Relation>*> {
    using Fetch<Target<Relation>*>::Fetch;
};
template <class T, class Relation> struct Fetch<const Up<T, Relation>*> : Fetch<Up<T, Relation>*> {
    using Fetch<Up<T, Relation>*>::Fetch;
};
template <class T, class Relation> struct Fetch<const Up<T, Relation>> : Fetch<Up<T, Relation>> {
    using Fetch<Up<T, Relation>>::Fetch;
};
template <class T> struct Fetch<const Parent<T>> : Fetch<Parent<T>> {
    using Fetch<Parent<T>>::Fetch;
};
template <class Relation> struct Fetch<const Target<Relation>> : Fetch<Target<Relation>> {
    using Fetch<Target<Relation>>::Fetch;
};

}  // namespace weft::detail
