// Lists what differs between two frames of one world.

#include "doors/view_placement.hpp"
#include "doors/view_prefabs.hpp"
#include "inspector/actions.hpp"
#include "inspector/fields.hpp"
#include "inspector/past.hpp"

namespace weft::detail::inspector {
namespace {

/// What one request may cost. The page asks again from where it stopped.
constexpr std::size_t slots_per_request = 2048;
constexpr std::size_t max_changes_of_entity = 12;

class Differences {
public:
    Differences(const World& earlier, const World& later, Entity only)
        : earlier_(earlier), later_(later), only_(only) {}

    /// These write a row if anything differs, and return whether they did.
    bool write_resources(Writer& out) {
        for (const ColumnView column : WorldView{later_}.resources()) compare({}, column.id());
        for (const ColumnView column : WorldView{earlier_}.resources()) note_loss({}, column.id());
        return finish_row(later_, {}, "changed", out);
    }

    bool write_entity(Entity entity, Writer& out) {
        if (!earlier_.alive(entity)) return write_whole(later_, entity, "spawned", out);
        for (const Id id : later_.ids(entity)) compare(entity, id);
        for (const Id id : earlier_.ids(entity)) note_loss(entity, id);
        return finish_row(later_, entity, "changed", out);
    }

    bool write_whole(const World& world, Entity entity, std::string_view kind, Writer& out) {
        if (only_ && !(world.alive(only_) &&
                       (world.has(entity, only_) || world.has(entity, pair(only_, any)))))
            return false;
        write_found(world, entity, kind, out);
        return true;
    }

private:
    struct Found {
        std::string name;
        std::string before;
        std::string after;
    };

    [[nodiscard]] bool is_wanted(Id id) const {
        return !only_ || only_ == (id.is_pair() ? id.relation() : id.entity());
    }
    [[nodiscard]] bool is_full() const { return found_.size() > max_changes_of_entity; }

    void note_loss(Entity entity, Id id) {
        if (is_wanted(id) && !is_full() && !find_held(later_, entity, id))
            found_.push_back({name_of(earlier_, id), {}, "removed"});
    }

    void compare(Entity entity, Id id) {
        if (!is_wanted(id) || is_full()) return;
        const IdView old = find_held(earlier_, entity, id);
        const IdView now = find_held(later_, entity, id);
        if (!old) return found_.push_back({name_of(later_, id), {}, "added"});
        if (!values_differ(old, now)) return;
        const std::size_t count = found_.size();
        const FieldList before = list_fields(old);
        for (const Field& field : (is_link(now.column) ? FieldList{} : list_fields(now)).fields) {
            const Field* other = counterpart_of(field, before);
            if (field.type == "more" || (other != nullptr && other->text == field.text)) continue;
            found_.push_back({name_of(later_, id) + "." + field.name,
                              other != nullptr ? other->text : "absent", field.text});
        }
        // It is not described, or differs in a part that is too far in to be listed.
        if (found_.size() == count) found_.push_back({name_of(later_, id), {}, "changed"});
    }

    bool finish_row(const World& world, Entity entity, std::string_view kind, Writer& out) {
        if (found_.empty()) return false;
        write_found(world, entity, kind, out);
        return true;
    }

    void write_found(const World& world, Entity entity, std::string_view kind, Writer& out) {
        out.object({}, [&] {
            if (entity) out.link("of", world, entity);
            out.text("kind", kind).flag("cut", is_full()).list("changes", [&] {
                found_.resize(std::min(found_.size(), max_changes_of_entity));
                for (const Found& change : found_) {
                    out.object({}, [&] {
                        out.label("name", change.name).label("after", change.after);
                        if (!change.before.empty()) out.label("before", change.before);
                    });
                }
            });
        });
        found_.clear();
    }

    const World& earlier_;
    const World& later_;
    Entity only_;
    std::vector<Found> found_;
};

Entity occupant_of(WorldView world, Slot slot) {
    const bool exists = page_of(slot) < PlacementView{world}.page_count() &&
                        offset_of(slot) < PlacementView::page_size(page_of(slot));
    const Entity entity = exists ? world.handle(slot) : Entity{};
    return world.alive(entity) ? entity : Entity{};
}

}  // namespace

void write_changes(const World& earlier, const World& later, const std::vector<bool>& pages,
                   Json request, Writer& out) {
    Differences differences{
        earlier, later,
        request.find("component") ? entity_member(later, request, "component") : Entity{}};
    std::size_t rows = count_member(request, "found");
    Slot slot = count_member(request, "from");
    out.list("rows", [&] {
        if (slot == 0 && differences.write_resources(out)) ++rows;
        for (std::size_t work = 0;
             page_of(slot) < pages.size() && work < slots_per_request && rows < rows_per_page;) {
            if (!pages[page_of(slot)]) {
                slot = (page_of(slot) + 1) * page_slots;
                continue;
            }
            const Entity old = occupant_of(earlier, slot);
            const Entity now = occupant_of(later, slot);
            if (old && !later.alive(old) && differences.write_whole(earlier, old, "destroyed", out))
                ++rows;
            if (now && differences.write_entity(now, out)) ++rows;
            ++slot;
            ++work;
        }
    });
    if (page_of(slot) < pages.size()) out.number("next", slot);
}

}  // namespace weft::detail::inspector
