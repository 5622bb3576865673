#include <map>

#include "base/utf8.hpp"
#include "io/contents.hpp"
#include "io/handles.hpp"
#include "io/scene/scene.hpp"
#include "io/value/json.hpp"
#include "relations/tree.hpp"

namespace weft::detail::io {
namespace {

/// Children below this level are written at the top, with a "parent".
constexpr int max_nested_levels = 16;

class SceneWriter {
public:
    explicit SceneWriter(const State& state)
        : state_(state),
          contents_(state),
          holdings_(state.heap),
          reference_([this](std::string&, Entity entity) { write_reference(entity); }) {}

    std::string write(Result& result) {
        contents_.note_unloadable(result);
        out_ = "{\n  \"weft\": 1";
        write_resources();
        member(1, "entities");
        out_ += '[';
        std::vector<Slot> tops = find_roots();
        for (std::size_t i = 0; i < tops.size(); ++i) write_entity(tops[i], 0, tops);
        close(1, ']');
        write_handles();
        close(0, '}');
        out_ += '\n';
        return std::move(out_);
    }

private:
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
        const Entity entity = contents_.nameable(given);
        if (!entity) {
            out_ += "null";
        } else if (is_component_id(entity) && entity != any) {
            out_ += R"({"component": )";
            write_name(contents_.name_of(entity));
            out_ += '}';
        } else if (state_.alive(entity)) {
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
    void write_typed(const Column* home, const void* value) {
        if (const Shape* shape = value_shape(home))
            return write_value(out_, *shape, value, reference_);
        out_ += "{}";
    }

    /// The parent that the hierarchy of the file shows. A link to or from a component is a pair.
    [[nodiscard]] Slot shown_parent(Slot slot) const {
        const Slot parent = parent_of(state_, slot);
        const bool shown = parent != none && !is_component_id(state_.handle(parent)) &&
                           !is_component_id(state_.handle(slot));
        return shown ? parent : none;
    }

    /// By handle, so that the text does not depend on placement; then components that hold
    /// something.
    std::vector<Slot> find_roots() {
        std::vector<std::pair<Entity, Slot>> roots;
        contents_.for_each_entity([&](Slot slot, Entity entity) {
            if (shown_parent(slot) == none) roots.emplace_back(entity, slot);
        });
        std::ranges::sort(roots);
        std::map<std::string_view, Slot> types;
        for (const Column* column : state_.registry.columns) {
            const Slot slot = state_.entities.find(column->id);
            if (column->role == Role::entity || slot == none) continue;
            list(slot);
            if (!holdings_.empty() && contents_.covers(slot)) types[column->type->label()] = slot;
        }
        std::vector<Slot> slots;
        slots.reserve(roots.size() + types.size());
        for (const auto& root : roots) slots.push_back(root.second);
        for (const auto& type : types) slots.push_back(type.second);
        return slots;
    }

    void list(Slot slot) {
        holdings_.clear();
        list_held_ids(state_, slot, holdings_);
        const auto* end = std::remove_if(holdings_.begin(), holdings_.end(), [&](HeldId holding) {
            return !contents_.covers(*holding.column) ||
                   (holding.edge != none && !contents_.link(*holding.column, holding.edge));
        });
        holdings_.resize(static_cast<std::size_t>(end - holdings_.begin()));
    }

    /// Writes `key` and the holdings that pass the test, if any do.
    template <class Test, class Write>
    void write_section(int indent, std::string_view key, std::string_view brackets, Test test,
                       Write write) {
        if (std::none_of(holdings_.begin(), holdings_.end(), test)) return;
        member(indent, key);
        out_ += brackets[0];
        for (const HeldId holding : holdings_) {
            if (test(holding)) write(*holding.column, holding.edge);
        }
        close(indent, brackets[1]);
    }

    void write_holdings(Slot slot, int indent) {
        const Registry& registry = state_.registry;
        const std::string* name = name_at(state_, slot);
        const bool named = name != nullptr && is_utf8(*name) && contents_.covers(*registry.name);
        if (named) {
            member(indent, "name");
            write_string(out_, *name);
        }
        if (registry.prefab->has(slot) && contents_.covers(*registry.prefab)) {
            member(indent, "prefab");
            out_ += "true";
        }
        list(slot);
        const auto is_component = [&](HeldId held) {
            return held.edge == none && held.column->role != Role::entity &&
                   held.column != registry.prefab && !(named && held.column == registry.name);
        };
        write_section(indent, "components", "{}", is_component, [&](const Column& column, EdgeId) {
            member(indent + 1, column.type->label());
            with_value(column, slot, [&](const void* value) { write_typed(&column, value); });
        });
        const auto is_tag = [](HeldId held) {
            return held.edge == none && held.column->role == Role::entity;
        };
        write_section(indent, "tags", "[]", is_tag, [&](const Column& column, EdgeId) {
            item(indent + 1);
            write_reference(column.id);
        });
        const auto is_pair = [&](HeldId held) {
            return held.edge != none &&
                   (held.column != registry.child_of || shown_parent(slot) == none);
        };
        write_section(indent, "pairs", "[]", is_pair, [&](const Column& relation, EdgeId edge) {
            item(indent + 1);
            write_pair(relation, edge);
        });
    }

    void write_pair(const Column& relation, EdgeId edge) {
        const Entity target = state_.handle(state_.edges[edge].target());
        out_ += R"({"relation": )";
        write_id(relation.id);
        out_ += R"(, "target": )";
        write_reference(target);
        if (const Column* home = home_of(state_, relation, target)) {
            out_ += R"(, "value": )";
            write_typed(home, state_.edges.value(edge));
        }
        out_ += '}';
    }

    void write_traits(Entity entity, int indent) {
        const Traits traits = traits_of(state_, entity);
        std::string text;
        if (traits.exclusive) text += R"(, "exclusive": true)";
        if (traits.transient) text += R"(, "transient": true)";
        if (traits.on_target_destroyed == Cleanup::destroy)
            text += R"(, "on_target_destroyed": "destroy")";
        if (traits.on_destroyed == Cleanup::destroy) text += R"(, "on_destroyed": "destroy")";
        if (text.empty()) return;
        member(indent, "traits");
        out_ += "{" + text.substr(2) + "}";
    }

    void write_entity(Slot slot, int level, std::vector<Slot>& tops) {
        const int indent = 3 + 2 * level;
        const Entity entity = state_.handle(slot);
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
            write_reference(state_.handle(shown_parent(slot)));
        }
        write_holdings(slot, indent);

        bool opened = false;
        for_each_edge(state_, *state_.registry.child_of, Side::target, slot, [&](EdgeId edge) {
            const Slot child = state_.edges[edge].source();
            if (shown_parent(child) == none) return;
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
        for (const Column* column : contents_.resources) {
            member(2, column->type->label());
            write_typed(column, column->resource);
        }
        close(1, '}');
    }

    void write_handles() {
        const Handles handles = handles_of(state_);
        const bool ranged = handles.first_index != 0 || handles.end_index != first_component_index;
        if (!ranged && handles.free.empty() && handles.unlisted.empty() && handles.ceilings.empty())
            return;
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
            for (const Entity entity : *list)
                write_string(out_ += out_.back() == '[' ? "" : ", ", handle_text(entity));
            out_ += ']';
        }
        close(1, '}');
    }

    const State& state_;
    Contents contents_;
    Vector<HeldId> holdings_;
    ReferenceWriter reference_;
    std::string out_;
};

}  // namespace

std::string write_scene(const State& state, Result& result) {
    return SceneWriter{state}.write(result);
}

}  // namespace weft::detail::io
