#include "c/world.hpp"

#include <weft/c.hpp>

#include "mutation/state.hpp"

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

weft_world* own(World world, std::shared_ptr<Allocator> allocator) {
    auto* handle = new weft_world{detail::Internals::storage(world), true};
    detail::Internals::release(world);
    handle->allocator = std::move(allocator);
    return handle;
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
        out = own(World{options}, allocator);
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
        auto& borrowed = *static_cast<detail::Storage*>(required(storage, "world"));
        if (!borrowed.heap.errors.throws) {
            refuse(WEFT_ERROR_UNSUPPORTED,
                   "The world was made without exceptions, so a mistake would abort the program "
                   "and not return a status. Make it in a file compiled with exceptions.");
        }
        out = new weft_world{borrowed, false};
    });
}

weft_status weft_world_destroy(weft_world* world) {
    return guarded(__func__, [&] {
        const detail::Storage* storage = world != nullptr ? world->weak_world.storage() : nullptr;
        // Below its locks, the gate counts the changes that are running a value's own callbacks.
        if (storage != nullptr &&
            (CallbackScope::inside(*storage) ||
             (world->owns && storage->busy % detail::Storage::lock_unit != 0))) {
            refuse(WEFT_ERROR_LOCKED,
                   "The world is in the middle of a callback. Destroy it after that has returned.");
        }
        const CallbackScope teardown{storage};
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
        detail::Storage& storage = storage_of(world);
        std::vector<detail::Key> keys;
        for (const weft_id id : array(ids, id_count, "ids")) {
            const detail::Key key = detail::key_of(from_c(id));
            if (!storage.alive(key.first)) {
                refuse(WEFT_ERROR_DEAD_ENTITY, "The id " + to_string(key.id()) +
                                                   " is not alive. Give components or relations.");
            }
            storage.registry.open(key.first);
            keys.push_back(key);
        }
        // weft_spawn() holds one of the world's lists of parts, and the core takes another.
        const detail::Borrowed<detail::Vector<detail::Part>> own_list{state_of(storage).part_lists,
                                                                      storage.heap};
        own_list->reserve(keys.size());
        detail::reserve(storage, keys, count, nullptr);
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
        detail::Storage& storage = storage_of(world);
        if (*required(module, "module") == 0)
            refuse_argument("The module has no name. Give it one.");
        required(declare, "declare");
        auto run = [&] { call_back(&storage, declare, context); };
        apply_module(
            storage, module, [](void* self) { (*static_cast<decltype(run)*>(self))(); }, &run);
    });
}
