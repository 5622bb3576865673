#pragma once

#include <exception>

#include <weft/detail/base/config.hpp>

namespace weft::detail {

/// Keeps the first exception that user code throws during a change, so that the change can finish.
class FirstException {
public:
    template <class Action> void run(Action&& action) noexcept {
#if WEFT_EXCEPTIONS
        try {
            action();
        } catch (...) {
            if (!first_) first_ = std::current_exception();
        }
#else
        action();
#endif
    }

    void rethrow() const {
        if (WEFT_UNLIKELY(static_cast<bool>(first_))) std::rethrow_exception(first_);
    }

private:
    std::exception_ptr first_;
};

}  // namespace weft::detail
