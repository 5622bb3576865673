#include "c/index.hpp"

using namespace weft;
using namespace weft::c;

weft_status weft_index_create(weft_world* world, const weft_index_desc* desc, weft_index** index) {
    return guarded(__func__, [&] {
        weft_index*& out = result(index, "index");
        World& target = world_of(world);
        const weft_index_desc given = read_struct(desc, "desc");
        if (given.kind > WEFT_INDEX_SPATIAL) {
            refuse_argument("The index has the kind " + std::to_string(given.kind) +
                            ". Use a WEFT_INDEX_ kind.");
        }
        const auto fields = array(given.fields, given.field_count, "fields");
        for (const char* field : fields) required(field, "fields");
        out = new weft_index{
            detail::WeakView{target},
            {target, from_c(given.component), static_cast<detail::FieldIndex::Kind>(given.kind),
             fields, given.cell != nullptr ? *given.cell : 0}};
    });
}

void weft_index_destroy(weft_index* index) { delete index; }

weft_status weft_index_find(const weft_index* index, const void* key, weft_entity* entity) {
    return guarded(__func__, [&] {
        weft_entity& out = result(entity, "entity");
        out = to_c(index_of(index).find(required(key, "key")));
    });
}

weft_status weft_index_all(const weft_index* index, const void* key, weft_entity* out,
                           size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(index_of(index).all(required(key, "key")), out, capacity, count);
    });
}

weft_status weft_index_range(const weft_index* index, const void* low, const void* high,
                             weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__,
                   [&] { give_list(index_of(index).range(low, high), out, capacity, count); });
}

weft_status weft_index_within(const weft_index* index, const double* centre, double radius,
                              weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(index_of(index).within(required(centre, "centre"), radius), out, capacity, count);
    });
}

weft_status weft_index_in_box(const weft_index* index, const double* low, const double* high,
                              weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(index_of(index).in_box(required(low, "low"), required(high, "high")), out,
                  capacity, count);
    });
}

weft_status weft_index_nearest(const weft_index* index, const double* centre, double radius,
                               weft_entity* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        give_list(index_of(index).nearest(required(centre, "centre"), capacity, radius), out,
                  capacity, count);
    });
}
