#pragma once

// All of weft::core.

// Public names that are function-like macros in X11's <X11/Xos.h>, in Apple's <AssertMacros.h> or
// in Unreal Engine. A program that has such a macro writes the call as `(entity.index)()`.
#pragma push_macro("check")
#pragma push_macro("ensure")
#pragma push_macro("index")
#pragma push_macro("require")
#pragma push_macro("verify")
#undef check
#undef ensure
#undef index
#undef require
#undef verify

#include <weft/allocator.hpp>
#include <weft/bubbling.hpp>
#include <weft/builtins.hpp>
#include <weft/commands.hpp>
#include <weft/component.hpp>
#include <weft/component_spec.hpp>
#include <weft/conditions.hpp>
#include <weft/connection.hpp>
#include <weft/copyable.hpp>
#include <weft/entity.hpp>
#include <weft/error.hpp>
#include <weft/events.hpp>
#include <weft/executor.hpp>
#include <weft/fields.hpp>
#include <weft/module.hpp>
#include <weft/options.hpp>
#include <weft/parallel.hpp>
#include <weft/parameters.hpp>
#include <weft/query.hpp>
#include <weft/query_text.hpp>
#include <weft/ranges.hpp>
#include <weft/relations.hpp>
#include <weft/schedule.hpp>
#include <weft/snapshot.hpp>
#include <weft/states.hpp>
#include <weft/stats.hpp>
#include <weft/system.hpp>
#include <weft/system_group.hpp>
#include <weft/terms.hpp>
#include <weft/watch.hpp>
#include <weft/world.hpp>

#pragma pop_macro("check")
#pragma pop_macro("ensure")
#pragma pop_macro("index")
#pragma pop_macro("require")
#pragma pop_macro("verify")
