#include "base/shared_lock.hpp"

#include <thread>

namespace weft::detail {

void yield_thread() noexcept { std::this_thread::yield(); }

}  // namespace weft::detail
