#pragma once

// The compiled indexes, as the typed ones see them. Each search catches up first, and is safe
// beside other readers of the world.

#include <weft/detail/index/keys.hpp>
#include <weft/detail/query/entity_list.hpp>

namespace weft::detail {

class IndexCore;

enum class IndexKind : std::uint8_t { hash, order, space };

struct IndexSpec {
    IndexKind kind;
    Key component;
    KeyReader reader;
    /// In space: 2 or 3, and whether coordinates are doubles.
    std::uint8_t dimensions = 0;
    bool wide = false;
};

/// A share in an index, which lies in its world's memory and goes with the last share.
class IndexHandle {
public:
    /// Asks for the cells of the oldest index with the same spec, or else for automatic ones.
    static constexpr double any_cell = 0;

    /// Shares the index that was made from the spec at this address, if the world has one.
    IndexHandle(Storage& storage, const IndexSpec& spec, double cell = any_cell);
    /// Takes over the first share.
    explicit IndexHandle(IndexCore& core) noexcept;
    IndexHandle(const IndexHandle& other) noexcept;
    IndexHandle(IndexHandle&& other) noexcept = default;
    IndexHandle& operator=(IndexHandle other) noexcept {
        share_ = std::move(other.share_);
        return *this;
    }
    ~IndexHandle() = default;

    /// An error if the world is gone, or this was moved from.
    [[nodiscard]] WEFT_INLINE IndexCore& core() const {
        if (WEFT_UNLIKELY(share_.object() == nullptr)) fail_gone();
        return *static_cast<IndexCore*>(share_.object());
    }
    [[nodiscard]] WEFT_INLINE Storage& storage() const {
        if (WEFT_UNLIKELY(share_.storage() == nullptr)) fail_gone();
        return *share_.storage();
    }

private:
    [[noreturn]] WEFT_COLD static void fail_gone();
    WeakWorld share_;
};

/// Makes an index that shares with no other, for a spec that need not outlive the call.
IndexCore& make_index(Storage& storage, const IndexSpec& spec, double cell);
/// An error unless the number can be the width of a cell.
double checked_cell(const Storage& storage, double cell);
std::size_t index_size(IndexCore& core);

/// The lowest handle with the code.
Entity hash_find(IndexCore& core, std::uint64_t code);
/// The same, among those that pass the test.
Entity hash_find(IndexCore& core, std::uint64_t code, KeyTest equals);
/// Lists those, by handle. The test may be null.
void hash_list(IndexCore& core, std::uint64_t code, KeyTest equals, EntityList& out);

/// A place in an order: before the first key that is not below this one.
struct OrderBound {
    std::uint64_t code;
    /// Whether a key with the same code is below it. Null if none is.
    KeyTest is_below;
};
/// Either bound may be null.
void order_list(IndexCore& core, const OrderBound* from, const OrderBound* to, EntityList& out);
Entity order_end(IndexCore& core, bool last);

// A point has three numbers, of which the index reads as many as it has dimensions.
void space_within(IndexCore& core, const double* centre, double radius, EntityList& out);
void space_in_box(IndexCore& core, const double* low, const double* high, EntityList& out);
void space_nearest(IndexCore& core, const double* centre, std::size_t count, double radius,
                   EntityList& out);

/// The two numbers that change once any of an index's entities may have died.
struct IndexPulse {
    const std::uint32_t& stale;
    const std::uint32_t& catch_ups;
};
IndexPulse pulse_of(IndexCore& core);

/// Calls back for each of a search's results that is still alive when its turn comes.
template <class Callback>
WEFT_INLINE void visit_living(const IndexHandle& index, const EntityList& list,
                              Callback& callback) {
    static_assert(std::is_invocable_v<Callback&, Entity>,
                  "weft: a search needs a callback that takes an Entity.");
    const Storage& storage = index.storage();
    const IndexPulse pulse = pulse_of(index.core());
    const std::uint32_t seen = pulse.catch_ups;
    if constexpr (std::is_invocable_v<Callback&, Entity>) {
        const Entity* next = list.begin();
        const Entity* const end = list.end();
        // Where the callback provably changes nothing, this is a plain loop.
        for (; next != end && (pulse.stale | (pulse.catch_ups ^ seen)) == 0; ++next)
            callback(Entity{*next});
        for (; WEFT_UNLIKELY(next != end); ++next) {
            if (storage.alive(*next)) callback(Entity{*next});
        }
    }
}

/// Lets an index be a system's parameter. It must be an IndexHandle and nothing more.
template <class Typed, class T> struct IndexService {
    static void make(World& world, void* memory) {
        static_assert(sizeof(Typed) == sizeof(IndexHandle));
        ::new (memory) Typed(world);
    }
    static void destroy(void* memory) noexcept { static_cast<Typed*>(memory)->~Typed(); }
    static constexpr Parameter parameter{
        .need = Need::index, .key = &key_for<T>, .destroy_query = destroy, .make_index = make};
    static Typed& get(const Job& /*job*/, Binding binding) {
        return *static_cast<Typed*>(binding.data);
    }
};

}  // namespace weft::detail
