#pragma once

// Fills a WorldBuilder from outside data, within the limit on memory.

#include "doors/builder.hpp"
#include "io/contents.hpp"

namespace weft::detail::io {

/// Makes a default value in raw memory. Refuses a type that has no way to.
inline void construct_default(const TypeInfo& type, void* value) {
    if (type.construct != nullptr) return type.construct(type, value);
    if (!type.trivial) {
        refuse("the component " + std::string{type.label()} +
               " cannot be loaded, as it has no default constructor. Give it one.");
    }
    std::memset(value, 0, type.size);
}

[[noreturn]] inline void refuse_twice(WorldView world, Slot slot, ColumnView column) {
    refuse("entity " + to_string(world.handle(slot)) + " would get " + world.spell(column.id()) +
           " twice. Check the aliases.");
}

/// The Source of a value that starts as the default, and is then passed to `fill(void*)`.
template <class Fill> class Filler : Pinned {
public:
    Filler(ColumnView home, Fill fill) : home_(home), fill_(std::move(fill)) {}

    /// If there is no value to make, it calls `fill(nullptr)` at once.
    Source source() {
        if (home_.value_shape() != nullptr) return {construct, assign, this};
        fill_(nullptr);
        return {};
    }

    static void construct(void* value, void* self) {
        const TypeInfo& type = static_cast<Filler*>(self)->home_.type();
        construct_default(type, value);
        Finally undo{[&] {
            if (type.destroy != nullptr) type.destroy(type, value);
        }};
        assign(value, self);
        undo.dismiss();
    }

private:
    static void assign(void* value, void* self) { static_cast<Filler*>(self)->fill_(value); }

    ColumnView home_;
    Fill fill_;
};

/// Each `fill` is as for a Filler.
class Loader : public WorldBuilder {
public:
    Loader(World& target, bool for_merging, Reading& progress)
        : WorldBuilder(target, for_merging),
          world(staged()),
          reading(progress),
          merging(for_merging),
          charged_(world.heap().bytes()) {}

    void create(const Handles& handles) {
        if (std::string problem = create_entities(handles); !problem.empty())
            refuse(std::move(problem));
    }
    template <class Fill> void load(ColumnView column, Slot slot, Fill fill) {
        add(column, slot, Filler{column, fill}.source());
        account();
    }
    template <class Fill>
    void load_link(ColumnView relation, Slot source, Slot target, ColumnView home, Fill fill) {
        add_link(relation, source, target, home, Filler{home, fill}.source());
        account();
    }
    template <class Fill> void load_resource(ColumnView column, Fill fill) {
        add_resource(column, Filler{column, fill}.source());
        account();
    }
    /// Charges for the memory that the world has taken since the last call.
    void account() {
        const std::size_t bytes = world.heap().bytes();
        if (bytes > charged_) reading.charge(bytes - std::exchange(charged_, bytes), 1);
    }

    const WorldView world;
    Reading& reading;
    const bool merging;
    /// MergeOptions::parent.
    Entity default_parent;

private:
    std::size_t charged_;
};

}  // namespace weft::detail::io
