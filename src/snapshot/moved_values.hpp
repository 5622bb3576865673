#pragma once

#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

/// The values that a transfer has moved into another world, as they cannot be copied. Unless it is
/// told to keep() them, it moves them back, so it must be destroyed before they are.
class MovedValues : Pinned {
public:
    explicit MovedValues(Heap& heap) : moves_(heap), changes_(heap) {}
    ~MovedValues();

    /// An error, which names the type, unless its values can be copied or moved.
    static void require_movable(const Storage& storage, const TypeInfo& type);

    /// Makes a value in raw memory, and leaves one that is fit to destroy in `from`.
    void move(const TypeInfo& type, void* to, void* from);
    /// Applies map_entities() to each value that was moved.
    void redirect(Entity (*map)(void*, Entity), void* context);
    void keep() { moves_.clear(); }

private:
    struct Move {
        const TypeInfo* type;
        void* to;
        void* from;
        /// One past its last entry in `changes_`; zero until it is redirected.
        std::size_t changes_end;
    };
    struct Change {
        Entity before;
        Entity after;
    };

    Vector<Move> moves_;
    Vector<Change> changes_;
};

}  // namespace weft::detail
