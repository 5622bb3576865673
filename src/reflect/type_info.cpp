#include <weft/detail/reflect/type_info.hpp>

#include <cstring>

namespace weft::detail {

std::string_view TypeInfo::label() const {
    return shape != nullptr && !shape->name.empty() ? shape->name : name;
}

void copy_bytes(const TypeInfo& type, void* to, const void* from) {
    std::memmove(to, from, type.size);
}

void relocate_bytes(const TypeInfo& type, void* to, void* from) {
    std::memcpy(to, from, type.size);
}

}  // namespace weft::detail
