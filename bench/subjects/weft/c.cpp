// Weft through its C API alone, as a binding calls it: every status is tested.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <weft/weft.h>

#include "harness/components.hpp"
#include "harness/plans.hpp"
#include "harness/run.hpp"

namespace bench::c {
namespace {

using Entities = std::vector<weft_entity>;

void require(weft_status status) {
    if (status == WEFT_OK) return;
    std::fprintf(stderr, "%s\n", weft_last_error());
    std::abort();
}

template <class Description> Description sized() {
    Description description{};
    description.struct_size = sizeof description;
    return description;
}

/// A world that knows Block<0> to Block<Types - 1>.
template <int Types> struct World {
    World() {
        require(weft_world_create(nullptr, &handle));
        std::array<weft_field_desc, 4> fields{};
        const std::array names{"a", "b", "c", "d"};
        for (std::size_t i = 0; i < fields.size(); ++i) {
            fields[i] = sized<weft_field_desc>();
            fields[i].name = names[i];
            fields[i].kind = WEFT_U32;
        }
        for (std::size_t type = 0; type < ids.size(); ++type) {
            const std::string name = "Block" + std::to_string(type);
            auto description = sized<weft_component_desc>();
            description.name = name.c_str();
            description.fields = fields.data();
            description.field_count = fields.size();
            require(weft_define(handle, &description, &ids[type].first));
        }
    }
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World() { weft_world_destroy(handle); }

    /// Spawns entities with the first `Held` types.
    template <int Held> Entities populate(std::size_t n) {
        Entities entities(n);
        for (std::size_t i = 0; i < n; ++i) {
            std::array<Block<0>, Held> values{};
            std::array<const void*, Held> addresses{};
            for (std::uint32_t type = 0; type < Held; ++type) {
                values[type] = block<0>(i);
                values[type].b = type;
                addresses[type] = &values[type];
            }
            require(weft_spawn(handle, ids.data(), addresses.data(), Held, &entities[i]));
        }
        return entities;
    }
    template <int N> [[nodiscard]] const Block<N>& get(weft_entity e) const {
        const void* value = nullptr;
        require(weft_get(handle, e, ids[N], &value));
        return *static_cast<const Block<N>*>(value);
    }

    weft_world* handle = nullptr;
    std::array<weft_id, Types> ids{};
};

void spawn_bulk(Run& run) {
    std::optional<World<4>> world;
    Entities entities(run.entities());
    const auto a = block<0>(1);
    const auto b = block<1>(1);
    const auto c = block<2>(1);
    const auto d = block<3>(1);
    const std::array<const void*, 4> values{&a, &b, &c, &d};
    const auto step = [&] {
        auto description = sized<weft_spawn_desc>();
        description.ids = world->ids.data();
        description.values = values.data();
        description.id_count = values.size();
        require(weft_spawn_n(world->handle, &description, entities.size(), entities.data()));
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const weft_entity e : entities) {
            for_each_index<4>([&](auto n) { sum += digest(world->get<n()>(e)); });
        }
        return sum;
    };
    const auto prepare = [&] { world.emplace(); };
    run.time({.operations = entities.size(), .prepare = prepare, .step = step, .check = check});
}

void get_random(Run& run) {
    World<4> world;
    const Entities entities = shuffled(world.populate<4>(run.entities()));
    std::int64_t seen = 0;
    const auto step = [&] {
        std::int64_t sum = 0;
        for (const weft_entity e : entities) sum += world.get<0>(e).a;
        seen = sum;
    };
    run.time({.operations = entities.size(), .step = step, .check = [&] { return seen; }});
}

void add_remove(Run& run) {
    World<11> world;
    const Entities entities = world.populate<10>(run.entities());
    const weft_id extra = world.ids[10];
    const auto add = [&] {
        const auto value = block<10>(1);
        for (const weft_entity e : entities) require(weft_set(world.handle, e, extra, &value));
    };
    const auto remove = [&] {
        for (const weft_entity e : entities) require(weft_remove(world.handle, e, extra, nullptr));
    };
    const auto check = [&] {
        std::int64_t sum = 0;
        for (const weft_entity e : entities) {
            if (!weft_has(world.handle, e, extra)) continue;
            sum += digest(world.get<0>(e)) + digest(world.get<10>(e));
        }
        return sum;
    };
    run.time({.operations = 2 * entities.size(), .step = add, .undo = remove, .check = check});
}

const Rows c_rows{{
    {"c_spawn_bulk", "weft", spawn_bulk},
    {"c_get", "weft", get_random},
    {"c_add_remove", "weft", add_remove},
}};

}  // namespace
}  // namespace bench::c
