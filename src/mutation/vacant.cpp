// What a move leaves behind. A null pointer there would cost every inline path a test.

#include <memory>

#include "mutation/state.hpp"

namespace weft::detail {
namespace {

// A move cannot fail, so it must not ask the system for memory.
class StaticArena final : public Allocator {
public:
    void* allocate(std::size_t size, std::size_t alignment) override {
        void* next = bytes_ + sizeof bytes_ - left_;
        if (std::align(alignment, size, next, left_) == nullptr) return nullptr;
        left_ -= size;
        return next;
    }
    void deallocate(void* /*memory*/, std::size_t /*size*/,
                    std::size_t /*alignment*/) noexcept override {}

private:
    std::byte bytes_[std::size_t{32} * 1024]{};
    std::size_t left_ = sizeof bytes_;
};

// Neither it nor its arena is ever destroyed, as a static World may be moved from.
Storage& make_vacant() {
    alignas(StaticArena) static std::byte arena[sizeof(StaticArena)];
    Storage& storage =
        *create_world({.strict = true, .allocator = ::new (arena) StaticArena}, true);
    // Without the builtins in this table, the inline paths know no type.
    std::destroy_at(&storage.types);
    std::construct_at(&storage.types, storage.heap);
    storage.busy = Storage::lock_unit;
    storage.vacant = true;
    return storage;
}

}  // namespace

Storage& vacant_storage() noexcept {
    static Storage& storage = make_vacant();
    return storage;
}

}  // namespace weft::detail
