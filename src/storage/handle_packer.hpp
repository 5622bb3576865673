#pragma once

#include <weft/detail/storage/packed_handles.hpp>

namespace weft::detail {

/// Builds PackedHandles, from the front.
class HandlePacker {
public:
    explicit HandlePacker(Heap& heap) : packed_(heap) {}

    void push(Entity handle);
    PackedHandles finish() &&;

private:
    void write(std::uint64_t number);
    void end_run();

    PackedHandles packed_;
    Entity last_;
    std::uint32_t index_step_ = 0;
    std::uint32_t generation_step_ = 0;
    std::uint32_t steps_ = 0;
};

}  // namespace weft::detail
