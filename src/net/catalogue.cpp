#include "net/catalogue.hpp"

#include "io/type_list.hpp"

namespace weft::detail::net {
namespace {

enum TypeFlag : std::uint8_t { on_entities_flag = 1, resource_flag = 2, tag_flag = 4 };

bool is_kept_by_each_side(WorldView world, ColumnView column) {
    return column == column_of_type(world, type_info<Replicated>) ||
           column == column_of_type(world, type_info<Local>);
}

}  // namespace

SentType::SentType(ColumnView of)
    : column(of),
      shape(of.value_shape()),
      type_version(of.type_version()),
      format(of.name(), of.value_shape()) {}

SentType& Catalogue::add(WorldView world, Entity id) {
    if (const std::uint32_t known = find(id); known != none) return types_[known];
    const ColumnView column = world.column(id);
    if (!column || !column.is_component() || column.is_retired()) {
        io::refuse(
            to_string(id) +
            " is not a component of this world. List ids such as world.component<T>().id().");
    }
    const std::string name{column.name()};
    if (is_kept_by_each_side(world, column)) io::refuse(name + " cannot be sent. Leave it out.");
    if (!column.is_described()) {
        io::refuse("the component " + name + " has no described fields. Write WEFT_FIELDS(" + name +
                   (column.is_tag() ? ")" : ", its members...)") + " after the type.");
    }
    if (types_.size() == most_types)
        io::refuse("there are more than 4,096 types to send, which is the limit.");
    positions_.emplace(id, static_cast<std::uint32_t>(types_.size()));
    return types_.emplace_back(column);
}

Catalogue::Catalogue(WorldView world, const PublisherOptions& options) {
    for (const Entity id : options.components) add(world, id).on_entities = true;
    for (const Entity id : options.resources) add(world, id).resource = true;
    for (const Entity id : options.owner_only) {
        SentType& type = add(world, id);
        if (type.resource || type.column == world.child_of()) {
            io::refuse(std::string{type.column.name()} +
                       " cannot be owner_only, as resources and ChildOf go to every feed.");
        }
        type.on_entities = type.owner_only = true;
    }
    if (types_.empty())
        io::refuse("there is nothing to send. List some ids in PublisherOptions::components.");
    for (const ColumnView hides : {disabled_column(world), world.prefabs()}) {
        SentType& type = add(world, hides.id());
        type.implied = !std::exchange(type.on_entities, true);
    }
    for (const Quantised& choice : options.quantised) {
        if (find(choice.component) == none) {
            io::refuse(world.spell(choice.component) +
                       " is quantised but not sent. List it in PublisherOptions::components.");
        }
        types_[find(choice.component)].format.quantise(choice);
    }

    ByteWriter out;
    out.count(types_.size());
    for (const SentType& type : types_) {
        out.text(type.column.name());
        out.byte(static_cast<std::uint8_t>((type.on_entities ? on_entities_flag : 0) |
                                           (type.resource ? resource_flag : 0) |
                                           (type.column.is_tag() ? tag_flag : 0)));
        type.format.describe(out);
    }
    description_ = std::move(out).take();
    finish(world, nullptr);
}

Catalogue::Catalogue(WorldView world, Bytes description, io::EntityMapper to_local,
                     std::size_t most_bytes)
    : description_(description.begin(), description.end()) {
    ByteReader in{description};
    for (std::size_t left = in.count(); left != 0; --left) {
        const std::string_view name = in.text();
        const ColumnView column = world.column(name);
        if (!column) {
            io::refuse("the server sends the component " + quote(name) +
                       ", which the client's world does not know. Call world.component<T>() for it "
                       "there." +
                       suggest(name, io::type_names(world)));
        }
        if (find(column.id()) != none) breach("a type is listed twice");
        SentType& type = add(world, column.id());
        const std::uint32_t flags = in.below(2 * tag_flag);
        type.on_entities = (flags & on_entities_flag) != 0;
        type.resource = (flags & resource_flag) != 0;
        type.format.agree(in);
        if (((flags & tag_flag) != 0) != column.is_tag())
            io::refuse(quote(name) + " is a tag on one side only. Give both the same type.");
        if (column.type().construct == nullptr && !column.type().trivial)
            io::refuse(quote(name) + " has no default constructor on the client. Give it one.");
    }
    in.expect_end();
    finish(world, &decoder_.emplace(reading_, [this, map = std::move(to_local)](Entity sent) {
        return is_component_id(sent) ? from_sent(sent) : map(sent);
    }));
    // The decoder's own plans count as well, when the first value makes them.
    limits_.limits.max_memory = std::uint64_t{most_bytes} + 65536;
    reading_.refund();
}

void Catalogue::finish(WorldView world, io::Decoder* decoder) {
    for (SentType& type : types_) {
        type.format.prepare(reading_, decoder);
        if (type.column == world.child_of() && type.on_entities)
            parent_key_ = pairs_key(sizes_.size() / 2);
        sizes_.insert(sizes_.end(), {type.format.fixed_size(), none});
    }
}

std::uint32_t Catalogue::find(Entity id) const {
    const auto found = positions_.find(id);
    return found != positions_.end() ? found->second : none;
}

bool Catalogue::is_current() const {
    return std::ranges::all_of(types_, [](const SentType& type) {
        return !type.column.is_retired() && type.column.value_shape() == type.shape &&
               type.column.type_version() == type.type_version;
    });
}

Entity Catalogue::to_sent(Entity entity) const {
    if (is_simulated(entity) || entity == any) return entity;
    const std::uint32_t position = find(entity);
    return position != none ? Entity{first_component_index + position, 1} : Entity{};
}

Entity Catalogue::from_sent(Entity entity) const {
    if (!is_component_id(entity) || entity == any) return entity;
    const std::size_t position = entity.index() - first_component_index;
    if (position >= types_.size() || entity.generation() != 1) breach("a type is not in the list");
    return types_[position].column.id();
}

const SentType* Catalogue::home(const SentType& relation, Entity target) const {
    if (!relation.column.is_tag()) return &relation;
    if (!is_component_id(target) || target == any) return nullptr;
    const SentType& type = types_[find(from_sent(target))];
    return type.column.is_tag() ? nullptr : &type;
}

}  // namespace weft::detail::net
