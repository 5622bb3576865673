#include "io/save/format.hpp"

namespace weft::detail::io {
namespace {

class SaveReader {
public:
    SaveReader(Bytes payload, Loader& loader)
        : loader_(loader),
          world_(loader.world),
          parser_(payload, world_, loader.reading),
          in_(parser_.in) {}

    void read() {
        type_slots_ = read_placement(parser_, loader_);
        for (std::size_t left = in_.count(); left != 0; --left) read_traits();
        for (std::size_t left = in_.count(); left != 0; --left) read_holders();
        for (std::size_t left = in_.count(); left != 0;) left -= read_links(left);
        for (std::size_t left = in_.count(); left != 0; --left) read_resource();
        read_pending(parser_, loader_);
        read_anchors(in_, loader_);
        in_.expect_end();
    }

private:
    /// A component or an entity, as an id. The column is null if its data has no place.
    struct SavedId {
        SavedType* type;
        ColumnView column;
    };

    ColumnView open_entity(Entity id) {
        if (is_component_id(id) || !world_.alive(id)) malformed("an id is not a living entity");
        const ColumnView column = loader_.open(id);
        loader_.account();
        return column;
    }

    SavedId read_id() {
        const Entity id = in_.entity();
        SavedType* type = parser_.type_of(id);
        if (type == nullptr) return {nullptr, open_entity(id)};
        return {type, parser_.accepts(*type) ? type->column : ColumnView{}};
    }

    [[nodiscard]] SavedType* type_at(Slot slot) const {
        const auto found = type_slots_.find(slot);
        return found != type_slots_.end() ? found->second : nullptr;
    }

    /// False, and reported, for the slot of a component that the program lacks.
    bool is_filled(Slot slot) {
        SavedType* type = type_at(slot);
        if (type != nullptr) return type->column || parser_.accepts(*type);
        const Entity entity = world_.handle(slot);
        if (!entity || is_component_id(entity)) malformed("an empty slot holds something");
        return true;
    }

    void read_traits() {
        const ColumnView column = open_entity(in_.entity());

        if (!described_.insert(column.id()).second)
            malformed("an entity's traits are listed twice");
        loader_.set_traits(column, traits_from(in_.below(64)));
    }

    void read_holders() {
        const SavedId id = read_id();
        const std::size_t count = in_.count();
        if (id.column) parser_.reading.afford(count, id.column.type().size);
        Slot slot = none;
        for (std::size_t i = 0; i < count; ++i) {
            slot = read_slot(parser_, slot);
            if (!is_filled(slot) || !id.column) {
                parser_.skip_value(id.type);
                continue;
            }
            if (id.column.has(slot)) refuse_twice(world_, slot, id.column);
            loader_.load(id.column, slot,
                         [&](void* value) { parser_.value(in_, id.type, id.column, value); });
        }
    }

    /// Reads one run, and returns its length.
    std::size_t read_links(std::size_t at_most) {
        const SavedId relation = read_id();
        const std::size_t count = in_.count();
        if (count > at_most) malformed("there are more pairs than stated");
        if (relation.column) parser_.reading.afford(count, bytes_per_link);
        for (std::size_t i = 0; i < count; ++i) {
            const Slot source = read_slot(parser_);
            const Slot target = read_slot(parser_);
            SavedType* saved = saved_home(relation.type, type_at(target));
            if (!is_filled(source) || !is_filled(target) || !relation.column) {
                parser_.skip_value(saved);
                continue;
            }
            const std::string obstacle = loader_.obstacle(relation.column, source, target);
            if (!obstacle.empty()) refuse(obstacle + ".");
            const ColumnView home = world_.home(pair(relation.column.id(), world_.handle(target)));
            loader_.load_link(relation.column, source, target, home,
                              [&](void* value) { parser_.value(in_, saved, home, value); });
        }
        return count;
    }

    void read_resource() {
        SavedType& type = parser_.type();
        if (!parser_.accepts(type)) return parser_.skip_value(&type);
        if (type.column.resource() != nullptr)
            refuse("the resource " + quote(type.name) +
                   " would be loaded twice. Check the aliases.");
        loader_.load_resource(type.column,
                              [&](void* value) { parser_.value(in_, &type, type.column, value); });
    }

    Loader& loader_;
    WorldView world_;
    Parser parser_;
    ByteReader& in_;
    TypeSlots type_slots_;
    std::unordered_set<Entity> described_;
};

}  // namespace

void read_save(Bytes payload, Loader& loader) { SaveReader{payload, loader}.read(); }

}  // namespace weft::detail::io
