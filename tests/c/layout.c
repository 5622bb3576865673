// A struct that may grow must not end in padding: a later member could lie there, where an earlier
// caller leaves anything. tests/host/run also compiles this file for 32-bit WebAssembly.

#include <weft/weft.h>

#define ENDS_WITH(type, member) \
    _Static_assert(offsetof(type, member) + sizeof(((type*)0)->member) == sizeof(type), #type)

ENDS_WITH(weft_world_desc, context);
ENDS_WITH(weft_field_desc, enumerators);
ENDS_WITH(weft_component_desc, context);
ENDS_WITH(weft_spawn_desc, prefab);
ENDS_WITH(weft_override, child);
ENDS_WITH(weft_query_desc, flags);
ENDS_WITH(weft_order_desc, group_by);
ENDS_WITH(weft_join_desc, flags);
ENDS_WITH(weft_index_desc, kind);
ENDS_WITH(weft_schedule_desc, context);
ENDS_WITH(weft_system_desc, inbox_count);
ENDS_WITH(weft_save_desc, compression);
ENDS_WITH(weft_limits, max_memory);
ENDS_WITH(weft_load_desc, notes);
ENDS_WITH(weft_delta_desc, compression);
ENDS_WITH(weft_publisher_desc, quantised_count);
ENDS_WITH(weft_feed_desc, first_sequence);
ENDS_WITH(weft_interest, entity_count);
ENDS_WITH(weft_feed_stats, settled);
ENDS_WITH(weft_replica_desc, number);
