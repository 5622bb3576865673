#include <weft/reflect.hpp>

#include "doors/view.hpp"

namespace weft {

TypeView type_of(const World& world, Id id) {
    return TypeView{detail::WorldView{world}.home(id).value_shape()};
}

}  // namespace weft
