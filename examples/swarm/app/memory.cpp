// Replaces the global operator new, so that the demo can report what its frames allocate. The
// array forms call these. So should the nothrow forms, but a sanitizer's own do not.

#include "app/memory.hpp"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <new>

namespace swarm {
namespace {

std::atomic<std::uint64_t> allocations{0};

void* try_allocate(std::size_t size, std::size_t alignment) noexcept {
    allocations.fetch_add(1, std::memory_order_relaxed);
    size = std::max<std::size_t>(size, 1);
#ifdef _WIN32
    void* memory = _aligned_malloc(size, alignment);
#else
    void* memory = nullptr;
    if (posix_memalign(&memory, std::max(alignment, sizeof(void*)), size) != 0) memory = nullptr;
#endif
    return memory;
}

void* allocate(std::size_t size, std::size_t alignment) {
    void* memory = try_allocate(size, alignment);
    if (memory == nullptr) throw std::bad_alloc{};
    return memory;
}

void release(void* memory) noexcept {
#ifdef _WIN32
    _aligned_free(memory);
#else
    std::free(memory);
#endif
}

// 0 where the system does not say.
std::size_t resident_bytes() {
    std::size_t kibibytes = 0;
    if (std::FILE* status = std::fopen("/proc/self/status", "r")) {
        for (char line[256]; std::fgets(line, sizeof line, status) != nullptr;) {
            if (std::sscanf(line, "VmRSS: %zu", &kibibytes) == 1) break;
        }
        std::fclose(status);
    }
    return kibibytes * 1024;
}

}  // namespace

void MemoryWatch::begin_frame() {
    if (frames_ == warm_up) resident_when_warm_ = resident_bytes();
    count_at_begin_ = allocations.load();
}

void MemoryWatch::end_frame() {
    const std::uint64_t made = allocations.load() - count_at_begin_;
    if (frames_++ < warm_up || made == 0) return;
    allocations_ += made;
    ++allocating_frames_;
}

void MemoryWatch::print() const {
    if (frames_ <= warm_up) return;
    std::printf("allocations: %" PRIu64 ", in %" PRIu64 " of the %" PRIu64
                " frames after the warm-up\n",
                allocations_, allocating_frames_, frames_ - warm_up);
    if (resident_when_warm_ == 0) return;
    std::printf("resident memory: %.1f MB after the warm-up, %.1f MB at the end\n",
                static_cast<double>(resident_when_warm_) / 1e6,
                static_cast<double>(resident_bytes()) / 1e6);
}

}  // namespace swarm

void* operator new(std::size_t size) {
    return swarm::allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return swarm::allocate(size, static_cast<std::size_t>(alignment));
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return swarm::try_allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return swarm::try_allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { swarm::release(memory); }
void operator delete(void* memory, std::size_t) noexcept { swarm::release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { swarm::release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    swarm::release(memory);
}
