#include "io/type_list.hpp"

namespace weft::detail::io {

Writer::Writer(const Contents& contents)
    : contents_(contents), map_([this](Entity entity) {
          if (!is_component_id(entity) || entity == any) return entity;
          return contents_.nameable(entity) ? Entity{first_component_index + type(entity), 1}
                                            : Entity{};
      }) {}

std::uint32_t Writer::type(Entity component) {
    const auto [found, added] =
        positions_.try_emplace(component, static_cast<std::uint32_t>(types_.size()));
    if (added) types_.push_back(contents_.state.registry.find(component));
    return found->second;
}

ByteWriter Writer::finish() const {
    SchemaWriter schema;
    ByteWriter table;
    table.count(types_.size());
    for (const Column* column : types_) {
        table.text(column->type->label());
        table.byte(column->is_tag() ? 0 : 1);
        if (!column->is_tag()) table.count(schema.add(*column->type->shape));
    }
    ByteWriter payload;
    schema.write(payload);
    payload.raw(table.bytes());
    payload.raw(body.bytes());
    return payload;
}

Parser::Parser(Bytes payload, const State& state, Reading& progress)
    : in(payload),
      reading(progress),
      state_(state),
      schema_(in, reading),
      decoder_(reading, [this](Entity saved) { return translate(saved); }) {
    const std::size_t count = in.count();
    reading.charge(count, sizeof(SavedType));
    types_.resize(count);
    for (SavedType& saved : types_) {
        saved.name = in.text();
        if (in.flag()) saved.shape = &schema_.read_shape(in);
        Column* column = state.registry.find(reading.current_type(saved.name));
        if (column != nullptr && column->type->shape != nullptr) saved.column = column;
    }
}

SavedType* Parser::type_of(Entity saved) {
    if (!is_component_id(saved) || saved == any) return nullptr;
    const std::size_t position = saved.index() - first_component_index;
    if (position >= types_.size() || saved.generation() != 1)
        malformed("a component is not in its table");
    return &types_[position];
}

Entity Parser::translate(Entity saved) {
    SavedType* type = type_of(saved);
    if (type == nullptr) return saved;
    return type->column != nullptr || accepts(*type) ? type->column->id : Entity{};
}

bool Parser::accepts(SavedType& type) {
    if (type.column != nullptr && !type.column->traits.transient) return true;
    if (std::exchange(type.reported, true)) return false;
    if (type.column != nullptr) {
        reading.unknown("The component " + quote(type.name) + " is transient in this world");
    } else if (const std::string problem = "The " + reading.unknown_type(type.name);
               reading.is_new(problem)) {
        reading.unknown(problem, suggest(reading.current_type(type.name), type_names(state_)));
    }
    return false;
}

std::vector<std::string_view> type_names(const State& state) {
    std::vector<std::string_view> names;
    for (const Column* column : state.registry.columns) {
        if (column->type->shape != nullptr && !column->retired)
            names.push_back(column->type->label());
    }
    return names;
}

void Parser::value(ByteReader& from, SavedType* type, const Column* home, void* value) {
    const bool saved = type != nullptr && type->shape != nullptr;
    if (saved && type->column == home && value_shape(home) != nullptr) {
        if (type->plan == nullptr) {
            type->plan =
                &decoder_.plan(*type->shape, *home->type->shape, std::string{home->type->label()});
        }
        return decoder_.decode(from, *type->plan, value);
    }
    if (saved) {
        if (!std::exchange(type->reported, true)) {
            reading.unknown("The saved value of " + quote(type->name) +
                            " has no place, as its type has changed");
        }
        skip(from, *type->shape);
    }
    if (value_shape(home) != nullptr) {
        reading.note(std::string{home->type->label()} +
                     " was saved without a value, and has its default.");
    }
}

void Parser::skip_value(const SavedType* type) {
    if (type != nullptr && type->shape != nullptr) skip(in, *type->shape);
}

}  // namespace weft::detail::io
