#include <weft/detail/storage/type_table.hpp>

namespace weft::detail {

void* TypeTable::search(const TypeKey& key) const {
    return all_.find_pointer<void>(reinterpret_cast<std::uintptr_t>(&key));
}

void TypeTable::insert(const TypeKey& key, void* value) {
    all_.put_pointer(reinterpret_cast<std::uintptr_t>(&key), value);
    for (Entry* place : {&cache_[key.hash % places], &cache_[key.hash / places % places]}) {
        if (place->key != nullptr) continue;
        *place = {&key, value};
        return;
    }
}

}  // namespace weft::detail
