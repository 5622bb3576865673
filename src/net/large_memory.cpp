#include "net/large_memory.hpp"

#include <new>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace weft::detail::net {
namespace {

std::size_t table_alignment([[maybe_unused]] std::size_t size, std::size_t alignment) {
#if defined(MADV_HUGEPAGE)
    if (size >= huge_page_bytes) return huge_page_bytes;
#endif
    return alignment;
}

}  // namespace

void* allocate_table(std::size_t size, std::size_t alignment) {
    alignment = table_alignment(size, alignment);
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(size);
    void* memory = ::operator new(size, std::align_val_t{alignment});
#if defined(MADV_HUGEPAGE)
    // It is only advice, so a refusal changes nothing.
    if (alignment == huge_page_bytes) madvise(memory, size - size % huge_page_bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void free_table(void* memory, std::size_t size, std::size_t alignment) noexcept {
    alignment = table_alignment(size, alignment);
    if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete(memory);
    ::operator delete(memory, std::align_val_t{alignment});
}

}  // namespace weft::detail::net
