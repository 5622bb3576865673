#include "reflect/defined_type.hpp"

namespace weft::detail {
namespace {

const RuntimeShape& shape_in(const TypeInfo& type) {
    return *static_cast<const RuntimeShape*>(type.origin);
}

}  // namespace

DefinedType::DefinedType(Heap& heap, const ComponentSpec& spec) : shape(heap, spec) {
    info.key = {hash_text(shape.name())};
    info.name = shape.name();
    info.size = shape.size();
    info.alignment = shape.alignment();
    info.layout = shape.layout();
    info.trivial = shape.trivial();
    info.shape = shape.shape();
    info.defined = true;
    info.origin = &shape;
    if (info.size == 0) return;
    if (info.layout == Layout::fields && (info.shape == nullptr || info.size > max_fields_size ||
                                          info.alignment > max_fields_alignment)) {
        fail(heap.errors, ErrorCode::invalid_argument,
             "define() of " + spec.name +
                 ": the fields layout needs a list of fields, of up to 1024 bytes in all and "
                 "aligned to at most 64. Choose another layout.");
    }

    info.construct = [](const TypeInfo& type, void* to) { shape_in(type).construct(to); };
    if (info.trivial) {
        info.copy = info.assign = copy_bytes;
        info.relocate = relocate_bytes;
        return;
    }
    if (shape.copyable()) {
        info.copy = [](const TypeInfo& type, void* to, const void* from) {
            shape_in(type).copy_construct(to, from);
        };
        info.assign = [](const TypeInfo& type, void* to, const void* from) {
            shape_in(type).assign(to, from);
        };
    }
    info.destroy = [](const TypeInfo& type, void* value) { shape_in(type).destroy(value); };
    if (!shape.movable()) return;
    info.relocate = [](const TypeInfo& type, void* to, void* from) {
        shape_in(type).relocate(to, from);
    };
}

}  // namespace weft::detail
