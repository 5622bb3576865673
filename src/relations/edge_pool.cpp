#include <algorithm>

#include "relations/graph.hpp"

namespace weft::detail {

EdgePool::~EdgePool() {
    used = 0;
    drop_unused_chunks();
}

void EdgePool::drop_unused_chunks() noexcept {
    Heap& heap = chunks.heap();
    while (chunks.size() * chunk_size >= std::size_t{used} + chunk_size) {
        heap.deallocate(chunks.pop_back(), sizeof(Edge) * chunk_size, sizeof(Edge));
        heap.deallocate(static_cast<void*>(values.pop_back()), sizeof(void*) * chunk_size,
                        alignof(void*));
        chunk_stamps.pop_back();
    }
}

void EdgePool::open_values(std::size_t chunk) {
    if (values[chunk] != nullptr) return;
    void* memory = values.heap().allocate(sizeof(void*) * chunk_size, alignof(void*));
    values[chunk] = static_cast<void**>(memory);
    std::fill_n(values[chunk], chunk_size, nullptr);
}

void EdgePool::reserve(std::size_t more, bool valued) {
    Heap& heap = chunks.heap();
    if (more >= none - count) {
        fail(heap.errors, ErrorCode::out_of_memory,
             "A world holds fewer than 2^32 pairs. Remove some first.");
    }
    while (chunks.size() * chunk_size < count + more) {
        chunks.reserve(chunks.size() + 1);
        values.reserve(chunks.size() + 1);
        chunk_stamps.reserve(chunks.size() + 1);
        chunks.push_reserved(
            static_cast<Edge*>(heap.allocate(sizeof(Edge) * chunk_size, sizeof(Edge))));
        values.push_reserved(nullptr);
        chunk_stamps.push_reserved(all_bits);
    }
    for (std::size_t chunk = 0; valued && chunk < chunks.size(); ++chunk) open_values(chunk);
}

void EdgePool::prepare(bool valued) {
    if (count == chunks.size() * chunk_size) reserve(1, false);
    if (valued) open_values((free != none ? free : used) / chunk_size);
}

EdgeId EdgePool::take(void* value) noexcept {
    const EdgeId edge = free != none ? std::exchange(free, (*this)[free].next[0]) : used++;
    if (void** chunk = values[edge / chunk_size]) chunk[edge % chunk_size] = value;
    ++count;
    return edge;
}

void EdgePool::give_back(EdgeId edge) noexcept {
    (*this)[edge].serial = 0;
    (*this)[edge].next[0] = std::exchange(free, edge);
    --count;
}

}  // namespace weft::detail
