// A run is the step in index; the step in generation, with a bit for whether a number of repeats
// follows; and that number. Each is in LEB128, with a step's sign in its lowest bit.

#include "storage/handle_packer.hpp"

#include "base/shrink.hpp"

namespace weft::detail {
namespace {

std::uint64_t sign_to_low_bit(std::uint32_t step) { return step << 1U ^ (0U - (step >> 31U)); }
std::uint32_t sign_from_low_bit(std::uint64_t number) {
    return static_cast<std::uint32_t>(number >> 1U ^ (0U - (number & 1U)));
}

}  // namespace

Entity PackedHandles::pop(Position& from) const noexcept {
    const Entity handle = from.front;
    if (--from.count == 0) return handle;
    const auto read = [&] {
        std::uint64_t number = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint64_t part = bytes[from.next_byte++];
            number |= (part & 0x7FU) << shift;
            if (part < 0x80) return number;
        }
    };
    if (from.repeats != 0) {
        --from.repeats;
    } else {
        from.index_step = sign_from_low_bit(read());
        const std::uint64_t second = read();
        from.generation_step = sign_from_low_bit(second >> 1U);
        if ((second & 1U) != 0) from.repeats = static_cast<std::uint32_t>(read());
    }
    from.front = {handle.index() + from.index_step, handle.generation() + from.generation_step};
    return handle;
}

void HandlePacker::write(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U)
        packed_.bytes.push_back(static_cast<std::uint8_t>(number | 0x80U));
    packed_.bytes.push_back(static_cast<std::uint8_t>(number));
}

void HandlePacker::end_run() {
    if (steps_ == 0) return;
    write(sign_to_low_bit(index_step_));
    write(sign_to_low_bit(generation_step_) << 1U | (steps_ > 1 ? 1U : 0U));
    if (steps_ > 1) write(steps_ - 1);
    steps_ = 0;
}

void HandlePacker::push(Entity handle) {
    const Entity before = std::exchange(last_, handle);
    if (packed_.left.count++ == 0) {
        packed_.left.front = handle;
        return;
    }
    const std::uint32_t index_step = handle.index() - before.index();
    const std::uint32_t generation_step = handle.generation() - before.generation();
    if (index_step != index_step_ || generation_step != generation_step_) end_run();
    index_step_ = index_step;
    generation_step_ = generation_step;
    ++steps_;
}

PackedHandles HandlePacker::finish() && {
    end_run();
    reallocate(packed_.bytes, packed_.bytes.size());
    return std::move(packed_);
}

}  // namespace weft::detail
