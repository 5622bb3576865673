#include "net/values.hpp"

#include "reflect/shape_numbers.hpp"

namespace weft::detail::net {

std::size_t ValueStore::size_class(std::size_t capacity) {
    return capacity <= most_stepped ? capacity / step : most_stepped / step + highest_bit(capacity);
}

std::byte* ValueStore::allocate(std::size_t capacity) {
    std::byte*& list = free_[size_class(capacity)];
    if (list != nullptr) return std::exchange(list, load_as<std::byte*>(list));
    if (capacity > unused_.size()) {
        const std::size_t usual = bytes_ < huge_page_bytes / 2
                                      ? std::clamp<std::size_t>(bytes_, 1024, 65536)
                                      : huge_page_bytes;
        const std::size_t size = capacity > usual / 4 ? capacity : usual;
        std::byte* chunk = chunks_.emplace_back(size).data();
        bytes_ += size;
        if (size == capacity) return chunk;
        unused_ = {chunk, size};
    }
    return std::exchange(unused_, unused_.subspan(capacity)).data();
}

void ValueStore::release(Values& values) noexcept {
    if (values.data != nullptr)
        store_as(values.data, std::exchange(free_[size_class(values.capacity)], values.data));
    values = {};
}

Encoded& ValueStore::resize(Values& values, Encoded* old, std::size_t size) {
    const std::size_t start =
        old != nullptr ? static_cast<std::size_t>(reinterpret_cast<std::byte*>(old) - values.data)
                       : values.size;
    const std::size_t old_end = start + (old != nullptr ? Encoded::room_for(old->size) : 0);
    const std::size_t end = start + Encoded::room_for(size);
    const std::size_t total = end + (values.size - old_end);
    if (size > most_bytes || total > most_bytes)
        io::refuse("an entity's values take more than 1 GiB, which is the limit. Split it up.");
    if (total > values.capacity) {
        const std::size_t capacity = total <= most_stepped ? total : std::bit_ceil(total);
        const Values larger{allocate(capacity), values.size, static_cast<std::uint32_t>(capacity)};
        copy_short_bytes(larger.data, {values.data, values.size});
        release(values);
        values = larger;
    }
    std::memmove(values.data + end, values.data + old_end, values.size - old_end);
    values.size = static_cast<std::uint32_t>(total);
    Encoded* value = old != nullptr ? reinterpret_cast<Encoded*>(values.data + start)
                                    : ::new (values.data + start) Encoded{};
    value->size = static_cast<std::uint32_t>(size);
    return *value;
}

}  // namespace weft::detail::net
