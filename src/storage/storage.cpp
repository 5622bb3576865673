#include <weft/detail/storage/storage.hpp>

#include "base/atomic.hpp"

namespace weft::detail {

Storage::Storage(const WorldOptions& world_options, bool throws)
    : heap(world_options.allocator, {world_options.on_error, throws}),
      options(world_options),

      entities(heap, world_options.max_generation),
      slot_sets(heap),
      slot_table(*this),
      rare_ids(heap),
      types(heap),
      registry(*this) {
    if (options.max_generation == 0) {
        fail(ErrorCode::invalid_argument,
             "WorldOptions::max_generation is 0, but generations start at 1. Raise it.");
    }
}

void Storage::fail(ErrorCode code, std::string message) const {
    require_contents();
    detail::fail(heap.errors, code, std::move(message));
}

void Storage::fail_vacant() const {
    detail::fail(heap.errors, ErrorCode::invalid_argument,
                 "A World or a Query was used after it was moved from. Use the one that it was "
                 "moved to, or assign to it first. A listener that keeps a World's address needs "
                 "the world to stay where it is.");
}

void Storage::fix_newborn() const noexcept {
    if (atomic_read(newborn.fixed) == 0) atomic_write(newborn.fixed, 1U);
}

bool Storage::is_living_component(Entity id) const {
    const Column* column = registry.find(id);
    return column != nullptr && column->role != Role::entity && !column->retired;
}

LoopGuard::LoopGuard(const Storage* storage) : storage_(storage) {
    if (storage_ != nullptr) atomic_add(storage_->loops, 1U);
}

void LoopGuard::leave() noexcept { atomic_subtract(storage_->loops, 1U); }

StructureLock::StructureLock(const Storage& storage) : storage_(storage) {
    atomic_add(storage_.busy, Storage::lock_unit);
}

StructureLock::~StructureLock() { atomic_subtract(storage_.busy, Storage::lock_unit); }

void require_idle(const Storage& storage, const char* operation) {
    if (atomic_read(storage.busy) == 0 && atomic_read(storage.loops) == 0) return;
    storage.fail(ErrorCode::locked,
                 std::string{operation} +
                     "() was called inside a loop, a listener or a system, whose references it "
                     "would invalidate. Call it after they have ended.");
}

}  // namespace weft::detail
