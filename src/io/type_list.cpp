#include "io/type_list.hpp"

#include "doors/view_prefabs.hpp"

namespace weft::detail::io {

Writer::Writer(const Contents& contents)
    : contents_(contents), map_([this](Entity entity) {
          if (is_simulated(entity)) return ordinary ? ordinary(entity) : entity;
          if (entity == any) return entity;
          return contents_.nameable(entity) ? Entity{first_component_index + type(entity), 1}
                                            : Entity{};
      }) {}

std::uint32_t Writer::type(Entity component) {
    const auto [found, added] =
        positions_.try_emplace(component, static_cast<std::uint32_t>(types_.size()));
    if (added) types_.push_back(contents_.world.column(component));
    return found->second;
}

ByteWriter Writer::finish() {
    SchemaWriter schema;
    ByteWriter table;
    table.count(types_.size());
    for (const ColumnView column : types_) {
        table.text(column.name());
        table.byte(column.is_tag() ? 0 : 1);
        if (!column.is_tag()) table.count(schema.add(*column.value_shape()));
    }
    ByteWriter payload;
    schema.write(payload);
    version_ = std::ranges::any_of(types_, is_link) ? std::uint16_t{2} : schema.version();
    payload.raw(table.bytes());
    payload.raw(body.bytes());
    return payload;
}

Parser::Parser(Bytes payload, WorldView of, Reading& progress)
    : world(of),
      in(payload),
      reading(progress),
      schema_(in, reading),
      decoder_(reading, [this](Entity saved) { return translate(saved); }) {
    const std::size_t count = in.count();
    reading.charge(count, sizeof(SavedType));
    types_.resize(count);
    for (SavedType& saved : types_) {
        saved.name = in.text();
        if (in.flag()) saved.shape = &schema_.read_shape(in);
        meet_link_type(world, saved.name);
        const ColumnView column = world.column(reading.current_type(saved.name));
        if (column.is_described()) saved.column = column;
    }
}

SavedType* Parser::type_of(Entity saved) {
    if (is_simulated(saved) || saved == any) return nullptr;
    const std::size_t position = saved.index() - first_component_index;
    if (position >= types_.size() || saved.generation() != 1)
        malformed("a component is not in its table");
    return &types_[position];
}

Entity Parser::translate(Entity saved) {
    SavedType* type = type_of(saved);
    if (type == nullptr) return ordinary ? ordinary(saved) : saved;
    return type->column || accepts(*type) ? type->column.id() : Entity{};
}

bool Parser::accepts(SavedType& type) {
    if (type.column && !type.column.traits().transient) return true;
    if (std::exchange(type.reported, true)) return false;
    if (type.column) {
        reading.unknown("The component " + quote(type.name) + " is transient in this world");
    } else if (const std::string problem = "The " + reading.unknown_type(type.name);
               reading.is_new(problem)) {
        reading.unknown(problem, suggest(reading.current_type(type.name), type_names(world)));
    }
    return false;
}

std::vector<std::string_view> type_names(WorldView world) {
    std::vector<std::string_view> names;
    for (const ColumnView column : world.columns()) {
        if (column.is_described()) names.push_back(column.name());
    }
    return names;
}

void Parser::value(ByteReader& from, SavedType* type, ColumnView home, void* value) {
    const bool saved = type != nullptr && type->shape != nullptr;
    const Shape* shape = home.value_shape();
    if (saved && type->column == home && shape != nullptr) {
        if (type->plan == nullptr) {
            type->plan = &decoder_.plan(*type->shape, *shape, std::string{home.name()});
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
    if (shape != nullptr) {
        reading.note(std::string{home.name()} + " was saved without a value, and has its default.");
    }
}

void Parser::skip_value(const SavedType* type) {
    if (type != nullptr && type->shape != nullptr) skip(in, *type->shape);
}

}  // namespace weft::detail::io
