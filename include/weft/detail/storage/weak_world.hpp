#pragma once

namespace weft::detail {

struct Storage;

/// Ties an object of the user's to a world, so that either may be destroyed first.
///
/// It may own something in the world's memory, which goes with whichever of the two goes first.
class WeakWorld {
public:
    using Dispose = void (*)(Storage&, void* object) noexcept;
    /// The objects that a change of plugins has to find.
    enum class Kind : unsigned char { other, archive, scheduler, commands, index, query };

    WeakWorld() = default;
    explicit WeakWorld(Storage* storage, void* object = nullptr, Dispose dispose = nullptr,
                       Kind kind = Kind::other) noexcept;
    WeakWorld(WeakWorld&& other) noexcept { take(other); }
    WeakWorld& operator=(WeakWorld&& other) noexcept {
        if (this != &other) {
            cut();
            take(other);
        }
        return *this;
    }
    ~WeakWorld() {
        if (storage_ != nullptr) cut();
    }

    /// Both are null once the world is gone.
    [[nodiscard]] Storage* storage() const { return storage_; }
    [[nodiscard]] void* object() const { return object_; }
    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] Dispose disposer() const { return dispose_; }
    void set_kind(Kind kind) { kind_ = kind; }
    void set_disposer(Dispose dispose) { dispose_ = dispose; }
    /// The next that is tied to the same world.
    [[nodiscard]] WeakWorld* next() const { return next_; }
    /// Disposes of the object and leaves the world.
    void cut() noexcept;

private:
    void take(WeakWorld& other) noexcept;
    void link() noexcept;
    void unlink() noexcept;

    Storage* storage_ = nullptr;
    void* object_ = nullptr;
    Dispose dispose_ = nullptr;
    WeakWorld* previous_ = nullptr;
    WeakWorld* next_ = nullptr;
    Kind kind_ = Kind::other;
};

}  // namespace weft::detail
