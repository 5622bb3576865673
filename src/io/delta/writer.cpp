// Compares a world with its base. docs/formats.md gives the layout of what it writes.

#include <weft/io.hpp>

#include "io/compare.hpp"
#include "io/container.hpp"
#include "io/type_list.hpp"
#include "snapshot/transfer.hpp"

namespace weft {
namespace detail::io {
namespace {

bool same_value(const Contents& base, const Contents& now, const Column* home, const void* before,
                const void* after) {
    const Shape* shape = value_shape(home);
    if (shape == nullptr || (shape->trivial && std::memcmp(before, after, shape->size) == 0))
        return true;
    return !compare({&base, shape, before}, {&now, shape, after});
}

// Both worlds know their types under the same ids, so a handle means the same in each.
class DeltaWriter {
public:
    DeltaWriter(const Contents& base, const Contents& now) : base_(base), now_(now), out_(now) {}

    ByteWriter write() {
        write_scope();
        out_.body.fixed(checksum_of(base_));
        write_missing_entities(base_, now_);
        write_missing_entities(now_, base_);
        write_removed();
        write_set();
        write_unlinked();
        write_linked();
        write_resources();
        return out_.finish();
    }

private:
    static Slot holder_in(const Contents& contents, Entity entity, Entity id) {
        const Column* column = contents.state.registry.find(id);
        const Slot slot = contents.state.entities.find(entity);
        return column != nullptr && slot != none && column->has(slot) ? slot : none;
    }

    /// The other world's edge for the same link. One that was unlinked and linked again is another,
    /// as it has moved to the end of its lists.
    static EdgeId same_link(const Contents& own, const Link& link, const Contents& other) {
        const Column* relation = other.state.registry.find(link.relation->id);
        const Slot source = other.state.entities.find(own.state.handle(link.edge->source()));
        const Slot target = other.state.entities.find(own.state.handle(link.edge->target()));
        if (relation == nullptr || source == none || target == none) return none;
        const EdgeId edge = find_edge(*relation, source, target);
        return edge != none && other.state.edges[edge].serial == link.edge->serial ? edge : none;
    }

    /// A component that has been destroyed since cannot be named, and the replica still has it.
    void write_id(Entity id) {
        if (is_component_id(id) && !now_.can_name(id)) {
            refuse("the component " + quote(base_.name_of(id)) +
                   " was destroyed after the base. Send a save instead.");
        }
        out_.entity(id);
    }

    void write_scope() {
        const Scope& scope = now_.scope;
        out_.body.count(scope.first_index);
        out_.body.count(scope.end_index);
        out_.body.byte(scope.ids ? 1 : 0);
        if (!scope.ids) return;
        std::vector<Entity> named;
        std::ranges::copy_if(*scope.ids, std::back_inserter(named), [&](Entity id) {
            return now_.nameable(id) && !traits_of(now_.state, id).transient;
        });
        out_.body.count(named.size());
        for (const Entity id : named) out_.entity(id);
    }

    void write_missing_entities(const Contents& from, const Contents& other) {
        std::vector<Entity> missing;
        from.for_each_entity([&](Slot, Entity entity) {
            if (!other.state.alive(entity)) missing.push_back(entity);
        });
        out_.body.count(missing.size());
        for (const Entity entity : missing) out_.entity(entity);
    }

    /// Writes the holders that pass `test(Column, Slot)`, column by column.
    template <class Test> void write_holders(const Contents& from, bool with_values, Test test) {
        std::vector<std::pair<const Column*, std::vector<Slot>>> groups;
        for (const Column* column : from.columns) {
            std::vector<Slot> slots;
            from.for_each_holder(*column, [&](Slot slot) {
                if (test(*column, slot)) slots.push_back(slot);
            });
            if (!slots.empty()) groups.emplace_back(column, std::move(slots));
        }
        out_.body.count(groups.size());
        for (const auto& group : groups) {
            const Column& column = *group.first;
            write_id(column.id);
            out_.body.count(group.second.size());
            for (const Slot slot : group.second) {
                write_id(from.state.handle(slot));
                if (with_values)
                    with_value(column, slot,
                               [&](const void* value) { out_.value(&column, value); });
            }
        }
    }

    void write_removed() {
        write_holders(base_, false, [&](const Column& column, Slot slot) {
            const Entity entity = base_.state.handle(slot);
            return now_.state.alive(entity) && holder_in(now_, entity, column.id) == none;
        });
    }

    void write_set() {
        write_holders(now_, true, [&](const Column& column, Slot slot) {
            const Slot old = holder_in(base_, now_.state.handle(slot), column.id);
            if (old == none) return true;
            bool same = false;
            with_value(*base_.state.registry.find(column.id), old, [&](const void* before) {
                with_value(column, slot, [&](const void* after) {
                    same = same_value(base_, now_, &column, before, after);
                });
            });
            return !same;
        });
    }

    /// Writes the links that pass `test(Link)`, in the order linked.
    template <class Test> void write_links(const Contents& from, bool with_values, Test test) {
        std::vector<Link> links;
        for (const Column* column : from.columns) {
            from.for_each_link(*column, [&](const Link& link) {
                if (test(link)) links.push_back(link);
            });
        }
        std::ranges::sort(links, {}, [](const Link& link) { return link.edge->serial; });
        out_.body.count(links.size());
        for (const Link& link : links) {
            write_id(link.relation->id);
            write_id(from.state.handle(link.edge->source()));
            write_id(from.state.handle(link.edge->target()));
            if (with_values) out_.value(link.home, link.value);
        }
    }

    void write_unlinked() {
        write_links(base_, false, [&](const Link& link) {
            return now_.state.alive(base_.state.handle(link.edge->source())) &&
                   same_link(base_, link, now_) == none;
        });
    }

    void write_linked() {
        write_links(now_, true, [&](const Link& link) {
            const EdgeId old = same_link(now_, link, base_);
            return old == none ||
                   !same_value(base_, now_, link.home, base_.state.edges.value(old), link.value);
        });
    }

    void write_resources() {
        const auto resource_in = [](const Contents& contents, const Column* like) {
            const Column* column = contents.state.registry.find(like->id);
            return column != nullptr ? column->resource : nullptr;
        };
        std::vector<const Column*> gone = base_.resources;
        std::erase_if(gone,
                      [&](const Column* column) { return resource_in(now_, column) != nullptr; });
        out_.body.count(gone.size());
        for (const Column* column : gone) out_.body.count(out_.type(column->id));

        std::vector<const Column*> changed = now_.resources;
        std::erase_if(changed, [&](const Column* column) {
            const void* before = resource_in(base_, column);
            return before != nullptr && same_value(base_, now_, column, before, column->resource);
        });
        out_.body.count(changed.size());
        for (const Column* column : changed) {
            out_.body.count(out_.type(column->id));
            out_.value(column, column->resource);
        }
    }

    const Contents& base_;
    const Contents& now_;
    Writer out_;
};

}  // namespace
}  // namespace detail::io

Result make_delta(const World& world, const Snapshot& base, std::vector<std::byte>& out,
                  const DeltaOptions& options) {
    using namespace detail::io;
    Scope scope{{}, options.first_index, options.end_index};
    if (!options.components.empty()) {
        scope.ids = options.components;
        std::ranges::sort(*scope.ids);
    }
    World before = detail::blank_like(world);
    if (!base.empty()) restore(before, base);
    return attempt("delta", [&] {
        const Contents old{state_of(detail::Internals::storage(before)), scope};
        const Contents now{state_of(detail::Internals::storage(world)), scope};
        out = seal(Content::delta, DeltaWriter{old, now}.write().bytes(), options.compression);
        return Result{};
    });
}

}  // namespace weft
