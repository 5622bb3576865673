#include <charconv>

#include "base/utf8.hpp"
#include "io/contents.hpp"
#include "io/handle_runs.hpp"
#include "io/scene/abridgement.hpp"
#include "io/scene/scene.hpp"
#include "io/scene/timers.hpp"
#include "io/value/json.hpp"
#include "io/value/schema.hpp"

namespace weft::detail::io {
namespace {

/// Children below this level are written at the top, with a "parent".
constexpr int max_nested_levels = 16;
/// It ends in the version.
constexpr std::string_view scene_opening = "{\n  \"weft\": 1";

class SceneWriter {
public:
    /// Without a part, it writes the whole world.
    SceneWriter(WorldView world, WorldPart* part)
        : world_(world),
          part_(part),
          contents_(part != nullptr ? Contents{world, part->slots()} : Contents{world}),
          abridgement_(
              contents_,
              [part](Slot slot) { return part == nullptr || part->position(slot) != none; }),
          reference_([this](std::string&, Entity entity) { write_reference(entity); }) {}

    std::string write(Result& result) {
        contents_.note_unloadable(result);
        out_ = scene_opening;
        if (std::ranges::any_of(contents_.columns, is_link)) require_version_2();
        write_resources();
        member(1, "entities");
        out_ += '[';
        std::vector<Slot> tops =
            part_ != nullptr
                ? outline_part()
                : contents_.holders([&](Slot slot) { return shown_parent(slot) == none; });
        for (std::size_t i = 0; i < tops.size(); ++i) write_entity(tops[i], 0, tops);
        close(1, ']');
        if (part_ != nullptr) {
            write_anchors("outside", part_->outsiders(as_bytes(out_)));
        } else {
            write_handles();
            write_timers();
            std::vector<Outsider> anchored;
            for (const Anchor anchor : list_anchors(world_)) anchored.push_back({anchor});
            write_anchors("anchors", anchored);
        }
        close(0, '}');
        out_ += '\n';
        return std::move(out_);
    }

private:
    void require_version_2() { out_[scene_opening.size() - 1] = '2'; }

    /// Fills `children_`, and returns the rest of the part: those without a parent, by handle, and
    /// then the children of outsiders, in the order linked.
    std::vector<Slot> outline_part() {
        std::vector<std::tuple<std::uint64_t, Entity, Slot>> members;
        for (const Slot slot : part_->slots()) {
            const bool is_child = shown_parent(slot) != none;
            members.emplace_back(is_child ? world_.first_link(world_.child_of(), slot).serial : 0,
                                 world_.handle(slot), slot);
        }
        std::ranges::sort(members);
        std::vector<Slot> tops;
        for (const auto& [serial, entity, slot] : members) {
            const Slot parent = shown_parent(slot);
            (part_->position(parent) != none ? children_[parent] : tops).push_back(slot);
        }
        return tops;
    }

    template <class Visit> void for_each_child(Slot slot, Visit visit) const {
        if (part_ == nullptr) return world_.for_each_child(slot, visit);
        if (const auto found = children_.find(slot); found != children_.end())
            std::ranges::for_each(found->second, visit);
    }

    void write_anchors(std::string_view key, const std::vector<Outsider>& entries) {
        if (entries.empty()) return;
        require_version_2();
        member(1, key);
        out_ += '[';
        for (const auto& [anchor, path, in_prefab] : entries) {
            item(2);
            write_string(out_ += R"({"id": )", handle_text(anchor.entity));
            if (char digits[16]; anchor.number != 0) {
                write_string(out_ += R"(, "anchor": )",
                             {digits, std::to_chars(digits, digits + 16, anchor.number, 16).ptr});
            }
            if (!path.empty()) write_string(out_ += R"(, "path": )", path);
            out_ += !path.empty() && in_prefab ? R"(, "prefab": true})" : "}";
        }
        close(1, ']');
    }

    void item(int indent) {
        if (out_.back() != '{' && out_.back() != '[') out_ += ',';
        out_ += '\n';
        out_.append(static_cast<std::size_t>(indent) * 2, ' ');
    }
    void member(int indent, std::string_view key) {
        item(indent);
        write_name(key);
        out_ += ": ";
    }
    void close(int indent, char bracket) {
        if (out_.back() != '{' && out_.back() != '[') {
            out_ += '\n';
            out_.append(static_cast<std::size_t>(indent) * 2, ' ');
        }
        out_ += bracket;
    }
    void write_name(std::string_view name) {
        if (!is_utf8(name))
            refuse("the name " + quote(name) + " is not UTF-8. Rename the component.");
        write_string(out_, name);
    }

    void write_reference(Entity given) {
        const bool in_part = part_ != nullptr && is_simulated(given);
        const Entity entity = in_part ? part_->mention(given) : contents_.nameable(given);
        if (!entity) {
            out_ += "null";
        } else if (is_component_id(entity) && entity != any) {
            out_ += R"({"component": )";
            write_name(contents_.name_of(entity));
            out_ += '}';
        } else if (world_.alive(entity)) {
            out_.append("\"#").append(handle_text(entity)) += '"';
        } else {
            out_.append(R"({"dead": ")").append(handle_text(entity)).append("\"}");
        }
    }
    /// Where a component is expected, its name is enough.
    void write_id(Entity id) {
        const bool named = is_component_id(id) && !contents_.name_of(id).starts_with('#');
        named ? write_name(contents_.name_of(id)) : write_reference(id);
    }
    void write_typed(const IdView& id) {
        if (abridged_ && id.home.value_shape() != nullptr)
            return abridgement_.write_difference(out_, *abridged_, id, reference_);
        if (const Shape* shape = id.home.value_shape()) {
            shapes_.add(*shape);
            if (shapes_.version() == 2) require_version_2();
            return id.with_value(
                [&](const void* value) { write_value(out_, *shape, value, reference_); });
        }
        out_ += "{}";
    }

    /// The parent that the hierarchy of the file shows. A link to or from a component is a pair.
    [[nodiscard]] Slot shown_parent(Slot slot) const {
        const Slot parent = world_.parent(slot);
        const bool shown = parent != none && !is_component_id(world_.handle(parent)) &&
                           !is_component_id(world_.handle(slot));
        return shown ? parent : none;
    }

    void write_holdings(Slot slot, int indent) {
        abridged_ = abridgement_.take(slot);
        const std::vector<IdView>& ids = abridged_ ? abridged_->own : contents_.ids_of(slot);
        const std::string* name = world_.name(slot);
        const bool named =
            name != nullptr && is_utf8(*name) && std::ranges::any_of(ids, [&](const IdView& id) {
                return id.column == world_.names() && !id.is_pair();
            });
        if (named) {
            member(indent, "name");
            write_string(out_, *name);
        }
        if (world_.prefabs().has(slot) && contents_.covers(world_.prefabs())) {
            member(indent, "prefab");
            out_ += "true";
        }
        if (abridged_) write_link(*abridged_, indent);
        // Writes `key` and the ids that pass the test, if any do.
        const auto section = [&](std::string_view key, std::string_view brackets, auto test,
                                 auto write) {
            if (std::ranges::none_of(ids, test)) return;
            member(indent, key);
            out_ += brackets[0];
            for (const IdView& id : ids) {
                if (test(id)) write(id);
            }
            close(indent, brackets[1]);
        };
        const auto is_component = [&](const IdView& id) {
            return !id.is_pair() && id.column.is_component() && id.column != world_.prefabs() &&
                   !(named && id.column == world_.names());
        };
        section("components", "{}", is_component, [&](const IdView& id) {
            member(indent + 1, id.column.name());
            write_typed(id);
        });
        const auto is_tag = [](const IdView& id) {
            return !id.is_pair() && !id.column.is_component();
        };
        section("tags", "[]", is_tag, [&](const IdView& id) {
            item(indent + 1);
            write_reference(id.column.id());
        });
        const auto is_pair = [&](const IdView& id) {
            return id.is_pair() && (id.column != world_.child_of() || shown_parent(slot) == none);
        };
        section("pairs", "[]", is_pair, [&](const IdView& link) {
            item(indent + 1);
            write_pair(link);
        });
    }

    void write_link(const Abridgement::Entry& entry, int indent) {
        member(indent, entry.is_root ? "instance_of" : "copy_of");
        write_reference(world_.handle(entry.original));
        if (entry.is_root) {
            member(indent, "link");
            out_ += "true";
        }
        const auto list = [&](std::string_view key, const auto& items, auto write) {
            if (items.empty()) return;
            member(indent, key);
            out_ += '[';
            for (const auto& each : items) {
                item(indent + 1);
                write(each);
            }
            close(indent, ']');
        };
        list("remove", entry.removed, [&](Id id) {
            if (!id.is_pair()) return write_id(id.entity());
            open_pair(id);
            out_ += '}';
        });
        list("remove_children", entry.removed_children,
             [&](Entity child) { write_reference(child); });
    }

    void open_pair(Id id) {
        out_ += R"({"relation": )";
        write_id(id.relation());
        out_ += R"(, "target": )";
        write_reference(id.target());
    }

    void write_pair(const IdView& link) {
        open_pair(pair(link.column.id(), world_.handle(link.target)));
        if (link.home) {
            out_ += R"(, "value": )";
            write_typed(link);
        }
        out_ += '}';
    }

    void write_traits(Entity entity, int indent) {
        const Traits traits = world_.traits(entity);
        std::string text;
        if (traits.exclusive) text += R"(, "exclusive": true)";
        if (traits.transient) text += R"(, "transient": true)";
        if (traits.transitive) text += R"(, "transitive": true)";
        if (traits.symmetric) text += R"(, "symmetric": true)";
        if (traits.on_target_destroyed == Cleanup::destroy)
            text += R"(, "on_target_destroyed": "destroy")";
        if (traits.on_destroyed == Cleanup::destroy) text += R"(, "on_destroyed": "destroy")";
        if (text.empty()) return;
        member(indent, "traits");
        out_ += "{" + text.substr(2) + "}";
    }

    void write_entity(Slot slot, int level, std::vector<Slot>& tops) {
        const int indent = 3 + 2 * level;
        const Entity entity = world_.handle(slot);
        item(indent - 1);
        out_ += '{';
        if (is_component_id(entity)) {
            member(indent, "component");
            write_name(contents_.name_of(entity));
        } else {
            member(indent, "id");
            write_string(out_, handle_text(entity));
            write_traits(entity, indent);
        }
        if (level == 0 && shown_parent(slot) != none) {
            member(indent, "parent");
            write_reference(world_.handle(shown_parent(slot)));
        }
        write_holdings(slot, indent);

        bool opened = false;
        for_each_child(slot, [&](Slot child) {
            if (shown_parent(child) == none || world_.handle(child).is_local()) return;
            if (level == max_nested_levels) return tops.push_back(child);
            if (!std::exchange(opened, true)) {
                member(indent, "children");
                out_ += '[';
            }
            write_entity(child, level + 1, tops);
        });
        if (opened) close(indent, ']');
        close(indent - 1, '}');
    }

    void write_resources() {
        if (contents_.resources.empty()) return;
        member(1, "resources");
        out_ += '{';
        for (const ColumnView column : contents_.resources) {
            member(2, column.name());
            write_typed(resource_id(column));
        }
        close(1, '}');
    }

    void write_timers() {
        const std::vector<std::string> timers = spell_timers(world_);
        if (timers.empty()) return;
        require_version_2();
        member(1, "timers");
        out_ += '[';
        for (const std::string& timer : timers) {
            item(2);
            out_ += timer;
        }
        close(1, ']');
    }

    void write_handles() {
        const Handles handles = PlacementView{world_}.handles();
        const bool ranged = handles.first_index != 0 || handles.end_index != first_component_index;
        if (!ranged && handles.free.empty() && handles.unlisted.empty() && handles.ceilings.empty())
            return;
        const std::vector<HandleRun> runs = free_runs(handles);
        member(1, "handles");
        out_ += '{';
        member(2, "range");
        out_ += "[" + std::to_string(handles.first_index) + ", " +
                std::to_string(handles.end_index) + "]";
        for (const auto& [key, list] : {std::pair{"free", &handles.free},
                                        {"retired", &handles.unlisted},
                                        {"ceilings", &handles.ceilings}}) {
            if (list->empty()) continue;
            member(2, key);
            out_ += '[';
            const auto add = [&](const std::string& text) {
                write_string(out_ += out_.back() == '[' ? "" : ", ", text);
            };
            if (list == &handles.free && !runs.empty()) {
                for (const HandleRun& run : runs) add(run_text(run));
            } else {
                for (const Entity entity : *list) add(handle_text(entity));
            }
            out_ += ']';
        }
        close(1, '}');
    }

    WorldView world_;
    WorldPart* part_;
    Contents contents_;
    /// For a part: those of each entity's children that are in it too.
    std::unordered_map<Slot, std::vector<Slot>> children_;
    Abridgement abridgement_;
    /// Of the entity being written.
    std::optional<Abridgement::Entry> abridged_;
    ReferenceWriter reference_;
    /// Tells which version the values written so far need.
    SchemaWriter shapes_;
    std::string out_;
};

}  // namespace

std::string write_scene(WorldView world, Result& result) {
    return SceneWriter{world, nullptr}.write(result);
}

std::string write_scene(WorldPart& part, Result& result) {
    return SceneWriter{part.world, &part}.write(result);
}

}  // namespace weft::detail::io
