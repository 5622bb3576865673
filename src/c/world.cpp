#include "c/world.hpp"

#include <weft/c.hpp>

#include "doors/builder_live.hpp"

namespace weft::c {
namespace {

class CallbackAllocator final : public Allocator {
public:
    explicit CallbackAllocator(const weft_world_desc& desc) : desc_(desc) {}
    void* allocate(std::size_t size, std::size_t alignment) override {
        return desc_.allocate(desc_.context, size, alignment);
    }
    void deallocate(void* memory, std::size_t size, std::size_t alignment) noexcept override {
        desc_.deallocate(desc_.context, memory, size, alignment);
    }

private:
    weft_world_desc desc_;
};

}  // namespace

void refuse_world_gone() {
    refuse(WEFT_ERROR_WORLD_GONE,
           "The handle's world has been destroyed. All that is left to do is destroy the handle.");
}

}  // namespace weft::c

using namespace weft;
using namespace weft::c;

weft_status weft_world_create(const weft_world_desc* desc, weft_world** world) {
    return guarded(__func__, [&] {
        weft_world*& out = result(world, "world");
        const weft_world_desc given =
            desc != nullptr ? read_struct(desc, "desc") : weft_world_desc{};
        require_known_flags(given.flags, WEFT_WORLD_STRICT, "flags");
        if ((given.allocate == nullptr) != (given.deallocate == nullptr))
            refuse_argument(
                "Only one of `allocate` and `deallocate` is set. Give both or neither.");

        std::shared_ptr<Allocator> allocator;
        if (given.allocate != nullptr) allocator = std::make_shared<CallbackAllocator>(given);
        WorldOptions options;
        options.strict = (given.flags & WEFT_WORLD_STRICT) != 0;
        options.allocator = allocator.get();
        if (given.max_generation != 0) options.max_generation = given.max_generation;
        World made{options};
        out = new weft_world{allocator, {made, true}};
    });
}

weft_status weft_detail_borrow_world(void* storage, std::uint64_t layout, weft_world** world) {
    return guarded("c_borrow", [&] {
        weft_world*& out = result(world, "handle");
        if (layout != detail::c_layout()) {
            refuse(WEFT_ERROR_UNSUPPORTED,
                   "The host and weft::c " WEFT_C_VERSION
                   " lay out a world differently. Build both from one release, with one standard "
                   "library.");
        }
        std::unique_ptr<weft_world> made{
            new weft_world{{}, detail::WorldAlias{required(storage, "world")}}};
        if (!view_of(made.get()).heap().errors.throws) {
            refuse(WEFT_ERROR_UNSUPPORTED,
                   "The world was made without exceptions, so a mistake would abort the program "
                   "and not return a status. Make it in a file compiled with exceptions.");
        }
        out = made.release();
    });
}

weft_status weft_world_destroy(weft_world* world) {
    return guarded(__func__, [&] {
        const WorldView view = world != nullptr ? world->alias.weak.view() : WorldView{};
        if (view && (CallbackScope::inside(view) || (world->alias.owns && view.is_changing()))) {
            refuse(WEFT_ERROR_LOCKED,
                   "The world is in the middle of a callback. Destroy it after that has returned.");
        }
        const CallbackScope teardown{view};
        delete world;
    });
}

size_t weft_world_size(const weft_world* world) {
    return answer(__func__, [&] { return world_of(world).size(); });
}

weft_status weft_world_set_id_range(weft_world* world, uint32_t first, uint32_t end) {
    return guarded(__func__, [&] { world_of(world).set_id_range(first, end); });
}

weft_status weft_world_reserve(weft_world* world, const weft_id* ids, size_t id_count,
                               size_t count) {
    return guarded(__func__, [&] {
        detail::EntityBuilder kind{world_of(world)};
        for (const weft_id id : array(ids, id_count, "ids")) {
            if (!view_of(world).alive(from_c(id.first))) {
                refuse(WEFT_ERROR_DEAD_ENTITY, "The id " + to_string(from_c(id)) +
                                                   " is not alive. Give components or relations.");
            }
            kind.add(from_c(id), {});
        }
        kind.reserve(count);
    });
}

weft_status weft_world_compact(weft_world* world, size_t max_moved, size_t* moved) {
    return guarded(__func__, [&] { give(moved, world_of(world).compact(max_moved)); });
}

weft_status weft_world_validate(const weft_world* world) {
    return guarded(__func__, [&] { world_of(world).validate(); });
}

weft_status weft_world_get_stats(const weft_world* world, weft_world_stats* stats) {
    return guarded(__func__, [&] {
        const WorldStats found = world_of(world).stats();
        write_struct(stats, {0, found.entities, found.pages, found.bytes}, "stats");
    });
}

weft_status weft_world_apply(weft_world* world, const char* module,
                             weft_status (*declare)(void* context), void* context) {
    return guarded(__func__, [&] {
        World& target = world_of(world);
        if (*required(module, "module") == 0)
            refuse_argument("The module has no name. Give it one.");
        required(declare, "declare");
        detail::apply_module(target, module, [&] { call_back(target, declare, context); });
    });
}
