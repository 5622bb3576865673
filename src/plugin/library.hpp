#pragma once

// What the operating system knows of a loaded library.

#include <string>
#include <vector>

#include <weft/detail/reflect/type_info.hpp>

namespace weft::detail {

/// A loaded binary, or none.
class Library {
public:
    Library() = default;
    explicit Library(Binary& binary);

    [[nodiscard]] Binary* binary() const { return binary_; }
    /// Accepts a pointer to data or to a function.
    template <class T> [[nodiscard]] bool holds(T* pointer) const {
        return holds(reinterpret_cast<std::uintptr_t>(pointer));
    }
    [[nodiscard]] bool holds(std::uintptr_t address) const {
        return address - begin_ < end_ - begin_;
    }
    /// Whether one of a value's aligned words could be a pointer into it.
    [[nodiscard]] bool is_named_in(const void* value, std::size_t size) const;
    /// Whether one of them could point at an object that begins with such a pointer, as one with
    /// virtual functions does, or the count of a std::shared_ptr.
    [[nodiscard]] bool is_named_behind(const void* value, std::size_t size) const;
    /// Every type that its code uses with a world, whether or not that code has run.
    [[nodiscard]] std::vector<const TypeInfo*> types() const;

private:
    struct Stretch {
        std::uintptr_t begin;
        std::uintptr_t end;
    };
    void measure();

    Binary* binary_ = nullptr;
    std::uintptr_t begin_ = 0;
    std::uintptr_t end_ = 0;
    /// Its variables that have initial values.
    std::vector<Stretch> data_;
};

/// Makes a library stay in memory however often it is closed.
void keep_mapped(const Binary& library) noexcept;

}  // namespace weft::detail
