#include "io/save/format.hpp"
#include "io/save/placement.hpp"

namespace weft::detail::io {
namespace {

class SaveReader {
public:
    SaveReader(Bytes payload, State& scratch, Reading& reading)
        : state_(scratch),
          builder_(scratch, reading),
          parser_(payload, scratch, reading),
          in_(parser_.in) {}

    std::vector<SavedReader> read() {
        type_slots_ = read_placement(parser_, builder_);
        for (std::size_t left = in_.count(); left != 0; --left) read_traits();
        for (std::size_t left = in_.count(); left != 0; --left) read_holders();
        for (std::size_t left = in_.count(); left != 0;) left -= read_links(left);
        for (std::size_t left = in_.count(); left != 0; --left) read_resource();
        std::vector<SavedReader> readers = read_pending(parser_, builder_);
        in_.expect_end();
        builder_.finish();
        return readers;
    }

private:
    /// A component or an entity, as an id. The column is null if its data has no place.
    struct SavedId {
        SavedType* type;
        Column* column;
    };

    Column& open_entity(Entity id) {
        if (is_component_id(id) || !state_.alive(id)) malformed("an id is not a living entity");
        Column& column = state_.registry.open(id);
        builder_.account();
        return column;
    }

    SavedId read_id() {
        const Entity id = in_.entity();
        SavedType* type = parser_.type_of(id);
        if (type == nullptr) return {nullptr, &open_entity(id)};
        return {type, parser_.accepts(*type) ? type->column : nullptr};
    }

    [[nodiscard]] SavedType* type_at(Slot slot) const {
        const auto found = type_slots_.find(slot);
        return found != type_slots_.end() ? found->second : nullptr;
    }

    /// False, and reported, for the slot of a component that the program lacks.
    bool is_filled(Slot slot) {
        SavedType* type = type_at(slot);
        if (type != nullptr) return type->column != nullptr || parser_.accepts(*type);
        const Entity entity = state_.handle(slot);
        if (!entity || is_component_id(entity)) malformed("an empty slot holds something");
        return true;
    }

    void read_traits() {
        Column& column = open_entity(in_.entity());
        const std::uint32_t bits = in_.below(16);
        const auto cleanup = [&](std::uint32_t bit) {
            return (bits & bit) != 0 ? Cleanup::destroy : Cleanup::remove;
        };
        if (!described_.insert(&column).second) malformed("an entity's traits are listed twice");
        state_.registry.set_traits(column,
                                   {(bits & exclusive_bit) != 0, (bits & transient_bit) != 0,
                                    cleanup(dies_with_target_bit), cleanup(dies_with_id_bit)});
    }

    void read_holders() {
        const SavedId id = read_id();
        if (id.column != nullptr)
            parser_.reading.afford(ByteReader{in_}.count(), id.column->type->size);
        Slot slot = none;
        for (std::size_t left = in_.count(); left != 0; --left) {
            slot = read_slot(parser_, state_, slot);
            if (!is_filled(slot) || id.column == nullptr) {
                parser_.skip_value(id.type);
                continue;
            }
            if (id.column->has(slot)) {
                refuse("entity " + to_string(state_.handle(slot)) + " would get " +
                       spell(state_, key_of(id.column->id)) + " twice. Check the aliases.");
            }
            Filler filler{id.column,
                          [&](void* value) { parser_.value(in_, id.type, id.column, value); }};
            builder_.add(*id.column, slot, filler.source());
        }
    }

    /// Reads one run, and returns its length.
    std::size_t read_links(std::size_t at_most) {
        const SavedId relation = read_id();
        const std::size_t count = in_.count();
        if (count > at_most) malformed("there are more pairs than stated");
        if (relation.column != nullptr) parser_.reading.afford(count, sizeof(Edge));
        for (std::size_t i = 0; i < count; ++i) {
            const Slot source = read_slot(parser_, state_);
            const Slot target = read_slot(parser_, state_);
            SavedType* saved = saved_home(relation.type, type_at(target));
            if (!is_filled(source) || !is_filled(target) || relation.column == nullptr) {
                parser_.skip_value(saved);
                continue;
            }
            const std::string obstacle = builder_.obstacle(*relation.column, source, target);
            if (!obstacle.empty()) refuse(obstacle + ".");
            const Column* home = home_of(state_, *relation.column, state_.handle(target));
            Filler filler{home, [&](void* value) { parser_.value(in_, saved, home, value); }};
            builder_.add_link(*relation.column, source, target, filler.source());
        }
        return count;
    }

    void read_resource() {
        SavedType& type = parser_.type();
        if (!parser_.accepts(type)) return parser_.skip_value(&type);
        if (type.column->resource != nullptr)
            refuse("the resource " + quote(type.name) +
                   " would be loaded twice. Check the aliases.");
        Filler filler{type.column,
                      [&](void* value) { parser_.value(in_, &type, type.column, value); }};
        builder_.add_resource(*type.column, filler.source());
    }

    State& state_;
    Builder builder_;
    Parser parser_;
    ByteReader& in_;
    TypeSlots type_slots_;
    std::unordered_set<const Column*> described_;
};

}  // namespace

std::vector<SavedReader> read_save(Bytes payload, State& scratch, Reading& reading) {
    return SaveReader{payload, scratch, reading}.read();
}

}  // namespace weft::detail::io
