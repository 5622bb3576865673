#include <weft/detail/reflect/binary.hpp>

#if WEFT_PLUGINS

#include "plugin/type_change.hpp"

#include <cstring>

namespace weft::detail {
namespace {

/// A whole value of the `fields` layout, which is destroyed if it has been made.
struct LaneValue : Pinned {
    explicit LaneValue(const TypeInfo& of) : type(of) {}
    ~LaneValue() {
        if (made) destroy_whole_value(type, bytes);
    }

    void gather(std::byte* values, std::uint32_t offset) {
        type.construct(type, bytes);
        made = true;
        for (const ShapeField& lane : lanes_of(type))
            assign_value(*lane.shape, bytes + lane.offset, lane_element(values, lane, offset));
    }
    void scatter(std::byte* values, std::uint32_t offset) {
        const auto lanes = lanes_of(type);
        std::size_t done = 0;
        Finally undo{[&] {
            while (done-- > 0)
                destroy_value(*lanes[done].shape, lane_element(values, lanes[done], offset));
        }};
        for (const ShapeField& lane : lanes) {
            construct_value(*lane.shape, lane_element(values, lane, offset));
            ++done;
            assign_value(*lane.shape, lane_element(values, lane, offset), bytes + lane.offset);
        }
        undo.dismiss();
    }

    const TypeInfo& type;
    bool made = false;
    alignas(max_fields_alignment) std::byte bytes[max_fields_size];
};

}  // namespace

bool TypeChange::make(void* made, const void* old) const {
    if (to->size == 0) return true;
    // Padding is cleared, so that equal values are equal in their bytes too.
    std::memset(made, 0, to->size);
    if (to->construct != nullptr) to->construct(*to, made);
    Finally undo{[&] { destroy_whole_value(*to, made); }};
    if (plan != nullptr && !converter->convert(*plan, old, made)) return false;
    undo.dismiss();
    return true;
}

bool TypeChange::make_page(Word* made_words, std::byte* made, const Word* old_words,
                           std::byte* old) const {
    const auto make_one = [&](std::uint32_t offset) {
        LaneValue gathered{*from};
        const void* source = nullptr;
        if (plan != nullptr && from->layout == Layout::fields) {
            gathered.gather(old, offset);
            source = gathered.bytes;
        } else if (plan != nullptr) {
            source = old + offset * from->size;
        }
        if (to->layout != Layout::fields) return make(made + offset * to->size, source);
        LaneValue whole{*to};
        whole.made = make(whole.bytes, source);
        if (whole.made) whole.scatter(made, offset);
        return whole.made;
    };
    bool fine = true;
    for_each_offset(old_words, [&](std::uint32_t offset) {
        fine = fine && make_one(offset);
        if (fine) set_bit(made_words, offset);
    });
    return fine;
}

}  // namespace weft::detail

#endif
