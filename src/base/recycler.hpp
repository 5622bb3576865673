#pragma once

#include <weft/detail/base/vector.hpp>

namespace weft::detail {

/// Keeps working buffers between calls, one for each level of nesting, so that a steady frame
/// allocates none.
template <class T> class Recycler : Pinned {
public:
    explicit Recycler(Heap& heap) : all_(heap), idle_(heap) {}
    ~Recycler() {
        for (T* object : all_) all_.heap().destroy(object);
    }

    /// An idle object, or a new one made from the arguments.
    template <class... Args> T& take(Args&... args) {
        if (!idle_.empty()) return *idle_.pop_back();
        all_.reserve(all_.size() + 1);
        idle_.reserve(all_.size() + 1);
        all_.push_reserved(all_.heap().template make<T>(args...));
        return *all_.back();
    }
    void give_back(T& object) noexcept { idle_.push_reserved(&object); }
    /// Destroys the idle objects, and with them the room that they had grown.
    void release_idle() noexcept {
        while (!idle_.empty()) {
            all_.remove(idle_.back());
            all_.heap().destroy(idle_.pop_back());
        }
    }

private:
    Vector<T*> all_;
    Vector<T*> idle_;
};

/// An object of a Recycler for the length of a scope. It is cleared when it goes back.
template <class T> class Borrowed : Pinned {
public:
    template <class... Args>
    explicit Borrowed(Recycler<T>& from, Args&... args)
        : from_(from), object_(from.take(args...)) {}
    ~Borrowed() {
        object_.clear();
        from_.give_back(object_);
    }
    T& operator*() const { return object_; }
    T* operator->() const { return &object_; }

private:
    Recycler<T>& from_;
    T& object_;
};

}  // namespace weft::detail
