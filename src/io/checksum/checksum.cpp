// A world is a set of facts: this entity lives, that one holds this value. Each is hashed by itself
// and the hashes are added, so the order in which they are met does not matter.

#include <weft/io.hpp>

#include "io/checksum/canonical.hpp"
#include "io/contents.hpp"

namespace weft {
namespace detail::io {
namespace {

enum class Fact : std::uint8_t { entity, holding, pair, resource };

class FactHasher {
public:
    FactHasher(const Contents& contents, Enums enums) : fact_(contents, enums) {}

    void add(Fact fact, std::initializer_list<Entity> parties, const Shape* shape,
             const void* value) {
        fact_.bytes.fixed(fact);
        for (const Entity party : parties) fact_.put_entity(party);
        if (shape != nullptr) fact_.put_value(*shape, value);
        sum_ += fact_.take_hash();
    }
    [[nodiscard]] std::uint64_t sum() const { return sum_; }

private:
    CanonicalBytes fact_;
    std::uint64_t sum_ = 0;
};

}  // namespace

std::uint64_t checksum_of(const Contents& contents, Enums enums) {
    const WorldView world = contents.world;
    FactHasher hasher{contents, enums};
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
