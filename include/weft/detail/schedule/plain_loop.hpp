#pragma once

// The loop of each() for a build without optimisation, where every function costs a call or, if it
// is inlined, a copy of its arguments. It gives each of the callback's parameters a source, and
// calls the callback straight from those.

#include <weft/detail/schedule/signature.hpp>

namespace weft::detail {

/// A source whose argument for offset i is `first[i * Step]`.
template <class T, std::size_t Step> struct Strided {
    static constexpr bool is_array = true;
    WEFT_ALWAYS_INLINE static constexpr bool admit(std::size_t /*i*/) { return true; }
    [[nodiscard]] WEFT_ALWAYS_INLINE T& get(std::size_t i) const { return first[i * Step]; }
    T* first;
};
template <class Source> inline constexpr std::size_t step_of = 1;
template <class T> inline constexpr std::size_t step_of<Strided<T, 0>> = 0;

/// Returns the number of calls.
template <std::size_t... Steps, class Function, class... Ts>
std::size_t visit_arrays(Function& function, const Segment& segment, Ts*... arrays) {
    if (segment.bits == 0) {
        const std::size_t end = segment.end;
        for (std::size_t i = segment.begin; i < end; ++i) function(arrays[i * Steps]...);
        return end - segment.begin;
    }
    std::size_t calls = 0;
    std::size_t i = segment.begin;
    for (Word bits = segment.bits; bits != 0; bits >>= 1U, ++i) {
        // Short gaps are stepped over, as finding a bit is a call.
        if ((bits & 0xFU) == 0) {
            const std::uint32_t gap = lowest_bit(bits);
            bits >>= gap;
            i += gap;
        }
        if ((bits & 1U) == 0) continue;
        function(arrays[i * Steps]...);
        ++calls;
    }
    return calls;
}

/// Visits the segments of one page, and moves on to the one after them.
template <class Function, class... Sources>
std::size_t visit_plainly(Function& function, const Segment*& segment, Sources... sources) {
    std::size_t calls = 0;
    const std::uint32_t page = segment->page;
    for (; segment->page == page; ++segment) {
        if constexpr ((Sources::is_array && ...)) {
            calls += visit_arrays<step_of<Sources>...>(function, *segment,
                                                       __builtin_addressof(sources.get(0))...);
        } else {
            Word bits = segment->bits;
            const std::size_t end = bits == 0 ? segment->end : 0;
            for (std::size_t i = segment->begin; bits != 0 || i < end; ++i) {
                if (bits != 0) {
                    i = segment->begin + lowest_bit(bits);
                    bits &= bits - 1;
                }
                if (!(sources.admit(i) && ...)) continue;
                function(sources.get(i)...);
                ++calls;
            }
        }
    }
    return calls;
}

}  // namespace weft::detail
