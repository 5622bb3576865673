#pragma once

#include <weft/error.hpp>

namespace weft::detail::inspector {

/// Fails if the inspector is linked with a shared cpp-httplib whose symbols another copy in the
/// program has replaced. The two lay out their classes differently, so a call would crash.
Result check_for_httplib_clash();

}  // namespace weft::detail::inspector
