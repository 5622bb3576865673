// A world is a set of facts: this entity lives, that one holds this value. Each is hashed by itself
// and the hashes are added, so the order in which they are met does not matter.

#include <xxhash.h>

#include <weft/io.hpp>

#include "io/bytes.hpp"
#include "io/contents.hpp"

namespace weft {
namespace detail::io {
namespace {

enum class Fact : std::uint8_t { entity, holding, pair, resource };

class FactHasher {
public:
    explicit FactHasher(const Contents& contents) : contents_(contents) {}

    void add(Fact fact, std::initializer_list<Entity> parties, const Shape* shape,
             const void* value) {
        bytes_.clear();
        bytes_.fixed(fact);
        for (const Entity party : parties) put_entity(party);
        if (shape != nullptr) put_value(*shape, value, 0);
        sum_ += XXH3_64bits(bytes_.bytes().data(), bytes_.size());
    }
    [[nodiscard]] std::uint64_t sum() const { return sum_; }

private:
    void put_entity(Entity entity) {
        if (is_component_id(entity) && entity != any) {
            bytes_.byte(1);
            bytes_.text(contents_.name_of(entity));
        } else {
            bytes_.byte(0);
            bytes_.fixed(entity.bits());
        }
    }

    void put_value(const Shape& shape, const void* value, int depth) {
        if (is_real(shape.kind)) {
            bytes_.fixed(canonical_bits(shape.kind, value));
        } else if (shape.kind <= ShapeKind::boolean) {
            // Widened, because the width of `long` or of size_t depends on the platform.
            bytes_.fixed(load_integer(shape.kind, value).bits);
        } else if (shape.kind == ShapeKind::entity) {
            put_entity(contents_.nameable(load_as<Entity>(value)));
        } else if (shape.kind == ShapeKind::string) {
            bytes_.text(*static_cast<const std::string*>(value));
        } else if (shape.kind == ShapeKind::opaque) {
            bytes_.raw({static_cast<const std::byte*>(value), shape.size});
        } else if (shape.kind == ShapeKind::codec) {
            read_stand_in(shape, value,
                          [&](const void* inner) { put_value(*shape.element, inner, depth); });
        } else {
            check_depth(depth + 1);
            if (is_list(shape.kind)) bytes_.count(Elements{shape, value}.size());
            for_each_part(shape, value, [&](const Shape& part, const void* inner) {
                put_value(part, inner, depth + 1);
            });
        }
    }

    const Contents& contents_;
    ByteWriter bytes_;
    std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t checksum_of(const Contents& contents) {
    const WorldView world = contents.world;
    FactHasher hasher{contents};
    contents.for_each_entity(
        [&](Slot, Entity entity) { hasher.add(Fact::entity, {entity}, nullptr, nullptr); });
    for (const ColumnView column : contents.columns) {
        contents.for_each_holder(column, [&](Slot slot) {
            column.with_value(slot, [&](const void* value) {
                hasher.add(Fact::holding, {world.handle(slot), column.id()}, column.value_shape(),
                           value);
            });
        });
    }
    contents.for_each_link([&](const IdView& link) {
        hasher.add(Fact::pair,
                   {world.handle(link.holder), link.column.id(), world.handle(link.target)},
                   link.home.value_shape(), link.value);
    });
    for (const ColumnView column : contents.resources)
        hasher.add(Fact::resource, {column.id()}, column.value_shape(), column.resource());
    return hasher.sum();
}

}  // namespace detail::io

std::uint64_t checksum(const World& world) {
    using namespace detail::io;
    return or_error(world, "checksum", [&] { return checksum_of(Contents{world}); });
}

}  // namespace weft
