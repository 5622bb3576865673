// Defining components, and asking about them.

#include <algorithm>

#include "c/world.hpp"
#include "doors/builder_live.hpp"
#include "reflect/shape_numbers.hpp"

using namespace weft;
using namespace weft::c;
using detail::ShapeKind;

namespace {

static_assert(WEFT_OPAQUE == static_cast<int>(FieldType::opaque) &&
              WEFT_CODEC == static_cast<int>(ShapeKind::codec) &&
              WEFT_LAYOUT_FIELDS == static_cast<int>(Layout::fields));

constexpr std::uint32_t known_traits = WEFT_TRAIT_TRANSITIVE | WEFT_TRAIT_SYMMETRIC |
                                       WEFT_TRAIT_EXCLUSIVE | WEFT_TRAIT_TRANSIENT |
                                       WEFT_TRAIT_DIES_WITH_TARGET | WEFT_TRAIT_DIES_WITH_ID;

FieldValue default_of(const weft_field_desc& field) {
    const void* value = field.default_value;
    if (value == nullptr) return {};
    switch (field.kind) {
        case WEFT_F32: return detail::load_as<float>(value);
        case WEFT_F64: return detail::load_as<double>(value);
        case WEFT_ENTITY: return from_c(detail::load_as<weft_entity>(value));
        case WEFT_STRING: return static_cast<const char*>(value);
        case WEFT_OPAQUE: return std::string{static_cast<const char*>(value), field.size};
        default: break;
    }
    const detail::Integer integer = load_integer(static_cast<ShapeKind>(field.kind), value);
    if (integer.negative) return static_cast<std::int64_t>(integer.bits);
    return integer.bits;
}

FieldSpec spec_of(const weft_field_desc& field) {
    const std::string name = required(field.name, "a field's name");
    if (field.kind > WEFT_OPAQUE) {
        refuse_argument("The field '" + name + "' has the kind " + std::to_string(field.kind) +
                        ". Use one from WEFT_I8 to WEFT_OPAQUE.");
    }
    return {name,
            static_cast<FieldType>(field.kind),
            field.count != 0 ? field.count : 1,
            default_of(field),
            field.size,
            field.alignment != 0 ? field.alignment : 1,
            field.enumerators != nullptr ? field.enumerators : ""};
}

ComponentSpec spec_of(const weft_component_desc& desc) {
    ComponentSpec spec{required(desc.name, "name"),
                       // An unknown layout must stay one, for define() to refuse.
                       static_cast<Layout>(std::min<std::uint32_t>(desc.layout, UINT8_MAX)),
                       {},
                       desc.size,
                       desc.alignment != 0 ? desc.alignment : 1,
                       desc.construct,
                       desc.copy,
                       desc.destroy,
                       desc.context};
    // The array's stride is the caller's sizeof, which may not be this release's.
    const void* next = desc.fields;
    for (std::size_t i = 0; i < desc.field_count; ++i) {
        const auto field = read_struct(static_cast<const weft_field_desc*>(next), "fields");
        spec.fields.push_back(spec_of(field));
        next = detail::byte_offset(next, field.struct_size);
    }
    return spec;
}

void add_traits(World& world, Entity id, std::uint32_t flags) {
    const std::uint32_t old = bits_of(WorldView{world}.traits(id));
    set_traits(world, "add_traits", id, detail::traits_from(old | flags));
}

}  // namespace

weft_status weft_define(weft_world* world, const weft_component_desc* desc,
                        weft_entity* component) {
    return guarded(__func__, [&] {
        weft_entity& out = result(component, "component");
        World& target = world_of(world);
        const weft_component_desc given = read_struct(desc, "desc");
        require_known_flags(given.traits, known_traits, "traits");
        const Entity id = target.define(spec_of(given));
        try {
            add_traits(target, id, given.traits);
        } catch (...) {
            target.destroy(id);
            throw;
        }
        out = to_c(id);
    });
}

weft_entity weft_find_component(const weft_world* world, const char* name) {
    return answer(__func__,
                  [&] { return to_c(world_of(world).find_component(required(name, "name"))); });
}

weft_status weft_components(const weft_world* world, weft_entity* out, size_t capacity,
                            size_t* count) {
    return guarded(__func__,
                   [&] { give_list(world_of(world).components(), out, capacity, count); });
}

weft_status weft_add_traits(weft_world* world, weft_entity component, uint32_t traits) {
    return guarded(__func__, [&] {
        require_known_flags(traits, known_traits, "traits");
        add_traits(world_of(world), from_c(component), traits);
    });
}

weft_status weft_require(weft_world* world, weft_entity component, weft_entity required) {
    return guarded(__func__,
                   [&] { world_of(world).component(from_c(component)).require(from_c(required)); });
}

weft_entity weft_value_component(const weft_world* world, weft_id id) {
    return answer(__func__, [&] {
        const detail::ColumnView home = view_of(world).home(from_c(id));
        return to_c(home ? home.id() : Entity{});
    });
}

weft_status weft_get_component_info(const weft_world* world, weft_entity component,
                                    weft_component_info* info) {
    return guarded(__func__, [&] {
        const WorldView view = view_of(world);
        const Entity id = from_c(component);
        if (!view.alive(id)) {
            refuse(WEFT_ERROR_DEAD_ENTITY,
                   "The id " + to_string(id) + " is not alive. Test it with weft_alive().");
        }
        weft_component_info found{0, "", 0, nullptr, 0, 1, WEFT_LAYOUT_PAGED, 0};
        if (const detail::ColumnView column = view.column(id)) {
            const detail::TypeInfo& type = column.type();
            if (!type.label().empty()) found.name = type.label().data();
            found.name_length = type.label().size();
            found.type = reinterpret_cast<const weft_type*>(type.shape);
            found.size = type.size;
            found.alignment = type.alignment;
            found.layout = static_cast<std::uint32_t>(column.layout());
            found.traits = bits_of(column.traits());
        }
        write_struct(info, found, "info");
    });
}
