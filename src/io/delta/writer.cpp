// Writes what has changed since a base. docs/formats.md gives the layout.

#include <weft/io.hpp>

#include "doors/view_changes.hpp"
#include "io/compare.hpp"
#include "io/container.hpp"
#include "io/type_list.hpp"

namespace weft {
namespace detail::io {
namespace {

class DeltaWriter {
public:
    DeltaWriter(const ChangeView& changes, const Scope& scope)
        : changes_(changes),
          base_(changes.before(), scope),
          now_(changes.now(), scope),
          out_(now_) {}

    ByteWriter write() {
        const auto removed = [&](const IdView& id) { return changes_.is_removed(id); };
        const auto written = [&](const IdView& id) {
            const IdView old = changes_.earlier(id);
            return !old || (id.home && !same_bytes(old, id) && compare(base_, old, now_, id));
        };
        write_scope();
        out_.body.fixed(checksum_of(base_));
        write_missing_entities(base_, now_);
        write_missing_entities(now_, base_);
        write_holders(base_, false, removed);
        write_holders(now_, true, written);
        write_links(base_, false, removed);
        write_links(now_, true, written);
        write_resources(base_, false, removed);
        write_resources(now_, true, written);
        return out_.finish();
    }
    [[nodiscard]] std::uint16_t version() const { return out_.version(); }

private:
    /// A component that has been destroyed since cannot be named, and the replica still has it.
    void write_id(Entity id) {
        if (!now_.can_name(id)) {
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
            return now_.nameable(id) && !now_.world.traits(id).transient;
        });
        out_.body.count(named.size());
        for (const Entity id : named) out_.entity(id);
    }

    void write_missing_entities(const Contents& from, const Contents& other) {
        std::vector<Entity> missing;
        from.for_each_entity([&](Slot, Entity entity) {
            if (!other.world.alive(entity)) missing.push_back(entity);
        });
        out_.body.count(missing.size());
        for (const Entity entity : missing) out_.entity(entity);
    }

    /// Writes the holders whose id passes the test, column by column.
    template <class Test> void write_holders(const Contents& from, bool with_values, Test test) {
        std::vector<std::pair<ColumnView, std::vector<Slot>>> groups;
        for (const ColumnView column : from.columns) {
            std::vector<Slot> slots;
            from.for_each_holder(column, [&](Slot slot) {
                if (test(plain_id(column, slot))) slots.push_back(slot);
            });
            if (!slots.empty()) groups.emplace_back(column, std::move(slots));
        }
        out_.body.count(groups.size());
        for (const auto& [column, slots] : groups) {
            write_id(column.id());
            out_.body.count(slots.size());
            for (const Slot slot : slots) {
                write_id(from.world.handle(slot));
                if (with_values) out_.value(plain_id(column, slot));
            }
        }
    }

    template <class Test> void write_links(const Contents& from, bool with_values, Test test) {
        const std::vector<IdView> links = from.links(test);
        out_.body.count(links.size());
        for (const IdView& link : links) {
            write_id(link.column.id());
            write_id(from.world.handle(link.holder));
            write_id(from.world.handle(link.target));
            if (with_values) out_.value(link);
        }
    }

    template <class Test> void write_resources(const Contents& from, bool with_values, Test test) {
        std::vector<ColumnView> chosen = from.resources;
        std::erase_if(chosen, [&](ColumnView column) { return !test(resource_id(column)); });
        out_.body.count(chosen.size());
        for (const ColumnView column : chosen) {
            out_.body.count(out_.type(column.id()));
            if (with_values) out_.value(resource_id(column));
        }
    }

    const ChangeView& changes_;
    const Contents base_;
    const Contents now_;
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
    const detail::ChangeView changes{world, base};
    return attempt("delta", [&] {
        DeltaWriter writer{changes, scope};
        const ByteWriter payload = writer.write();
        out = seal(Content::delta, payload.bytes(), options.compression, writer.version());
        return Result{};
    });
}

}  // namespace weft
