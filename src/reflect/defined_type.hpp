#pragma once

#include <weft/detail/reflect/type_info.hpp>

#include "reflect/shape_runtime.hpp"

namespace weft::detail {

/// A component defined at run time, presented to the core as any other type is.
struct DefinedType : Pinned {
    DefinedType(Heap& heap, const ComponentSpec& spec);

    RuntimeShape shape;
    TypeInfo info;
};

}  // namespace weft::detail
