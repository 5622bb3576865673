#include <algorithm>
#include <cstdint>
#include <new>

#include <weft/detail/base/config.hpp>
#include <weft/detail/reflect/shape.hpp>

namespace weft::detail {
namespace {

void* element_at(const StandInList& list, std::size_t i) {
    return byte_offset(list.first, i * list.element->size);
}

void make_room(StandInList& list, std::size_t count) {
    const Shape& element = *list.element;
    const std::size_t capacity = std::max(count, list.capacity * 2);
    // A size that would overflow becomes one that no allocator grants.
    constexpr std::size_t too_much = PTRDIFF_MAX;
    const std::size_t bytes =
        capacity < too_much / element.size ? capacity * element.size : too_much;
    void* memory = ::operator new(bytes, std::align_val_t{element.alignment});
    for (std::size_t i = 0; i < list.length; ++i)
        relocate_value(element, byte_offset(memory, i * element.size), element_at(list, i));
    ::operator delete(list.first, std::align_val_t{element.alignment});
    list.first = memory;
    list.capacity = capacity;
}

}  // namespace

void StandInList::construct(void* list) { ::new (list) StandInList; }

void StandInList::bind(void* list, const Shape& element) {
    static_cast<StandInList*>(list)->element = &element;
}

void StandInList::relocate(void* to, void* from) {
    ::new (to) StandInList{*static_cast<StandInList*>(from)};
}

void StandInList::destroy(void* list) {
    const StandInList& self = *static_cast<StandInList*>(list);
    if (self.first == nullptr) return;
    resize(list, 0);
    ::operator delete(self.first, std::align_val_t{self.element->alignment});
}

std::size_t StandInList::size(const void* list) {
    return static_cast<const StandInList*>(list)->length;
}

const void* StandInList::data(const void* list) {
    return static_cast<const StandInList*>(list)->first;
}

void StandInList::resize(void* list, std::size_t count) {
    StandInList& self = *static_cast<StandInList*>(list);
    while (self.length > count) destroy_value(*self.element, element_at(self, --self.length));
    if (count > self.capacity) make_room(self, count);
    for (; self.length < count; ++self.length)
        construct_value(*self.element, element_at(self, self.length));
}

}  // namespace weft::detail
