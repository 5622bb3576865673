#pragma once

#include <atomic>
#include <cstddef>
#include <utility>

namespace weft::detail {

/// Shares a constant value. A std::shared_ptr would keep a pointer to the code that made it, which
/// may be a plugin's.
template <class T> class SharedValue {
public:
    SharedValue() = default;
    explicit SharedValue(T value) : shared_(new Shared{std::move(value)}) {}
    SharedValue(const SharedValue& other) noexcept : shared_(other.shared_) {
        if (shared_ != nullptr) ++shared_->users;
    }
    SharedValue(SharedValue&& other) noexcept : shared_(std::exchange(other.shared_, nullptr)) {}
    SharedValue& operator=(SharedValue other) noexcept {
        std::swap(shared_, other.shared_);
        return *this;
    }
    ~SharedValue() {
        if (shared_ != nullptr && --shared_->users == 0) delete shared_;
    }

    [[nodiscard]] const T* get() const { return shared_ != nullptr ? &shared_->value : nullptr; }
    const T& operator*() const { return shared_->value; }
    const T* operator->() const { return &shared_->value; }
    explicit operator bool() const { return shared_ != nullptr; }
    bool operator==(const SharedValue&) const = default;
    bool operator==(std::nullptr_t) const { return shared_ == nullptr; }

private:
    struct Shared {
        T value;
        std::atomic<std::size_t> users = 1;
    };
    Shared* shared_ = nullptr;
};

}  // namespace weft::detail
