#pragma once

// Copies of a world's state: snapshots, a history to rewind, clones, merges and transfers.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weft/detail/mutation/callable.hpp>
#include <weft/world.hpp>

namespace weft {

namespace detail {
struct Archive;
struct HistoryAccess;
class Merger;
struct SnapshotAccess;
}  // namespace detail

/// A world's state at one moment, from capture(). It owns its values and may outlive the world.
///
/// It keeps its memory between captures. Any number of threads may restore from one at once, each
/// into a world of its own.
class Snapshot {
public:
    /// An empty snapshot that takes its memory from `operator new`.
    Snapshot() = default;
    /// An empty snapshot that takes its memory from an allocator, which must outlive it.
    explicit Snapshot(Allocator& allocator) : allocator_(&allocator) {}
    /// Leaves `other` empty.
    Snapshot(Snapshot&& other) noexcept
        : archive_(std::exchange(other.archive_, nullptr)), allocator_(other.allocator_) {}
    /// Drops the old contents and leaves `other` empty.
    Snapshot& operator=(Snapshot&& other) noexcept;
    ~Snapshot();

    /// Whether nothing has been captured into it.
    [[nodiscard]] bool empty() const { return archive_ == nullptr; }
    /// The memory that it holds, without what its values allocate for themselves.
    [[nodiscard]] std::size_t bytes() const;

private:
    friend struct detail::SnapshotAccess;
    detail::Archive* archive_ = nullptr;
    Allocator* allocator_ = nullptr;
};

/// Replaces the snapshot's contents with a copy of all that decides the world's future, however
/// its values were written.
///
/// An error inside a listener, or if the world holds a value that cannot be copied and is not
/// transient. If it throws, the snapshot keeps its old contents.
void capture(const World& world, Snapshot& snapshot);

/// Puts a world into the captured state, in place. References to its values become invalid.
///
/// Queries, systems and listeners stay connected, and only on_restore() listeners are called.
/// Transient resources stay, and so do the transient components and pairs of surviving entities.
/// The world need not be the one captured: it then learns the types that it lacks, its transient
/// components go, and of its change filters only named ones take over what was pending.
///
/// An error inside a loop or a listener, or for an empty snapshot. If memory runs out or a copy
/// constructor throws, the world is unchanged.
void restore(World& world, const Snapshot& snapshot);

/// A new world with the same options, types, handles, values and future, and without the
/// listeners, queries and transient values. The errors are those of capture().
[[nodiscard]] World clone(const World& world);

/// Which entity merge() or transfer() made for each that it brought.
class HandleMap {
public:
    /// One copied entity.
    struct Entry {
        Entity original;  ///< Its handle in the world that it came from.
        Entity copy;      ///< Its handle in the world that it was merged into.
    };

    /// The copy of an entity, or null if it did not come along. Logarithmic time.
    [[nodiscard]] Entity operator[](Entity original) const;
    /// The number of entities copied.
    [[nodiscard]] std::size_t size() const { return entries_.size(); }
    /// The entries, sorted by `original`.
    [[nodiscard]] const Entry* begin() const { return entries_.data(); }
    /// The end of the entries.
    [[nodiscard]] const Entry* end() const { return entries_.data() + entries_.size(); }

private:
    friend class detail::Merger;
    std::vector<Entry> entries_;
};

namespace detail {

HandleMap merge_matches(Storage& into, const QuerySpec& matches);
HandleMap transfer_matches(const QuerySpec& matches, Storage& into);
Connection listen_for_restore(Storage& storage, const Callable& callable);

}  // namespace detail

/// Copies every entity of `from`, hidden ones too, into a world under new handles.
///
/// Pairs, entity tags and described entity fields are redirected to the copies. A field that names
/// an entity which did not come along becomes null; such a pair or tag is left out. Resources and
/// transient values are not copied. Listeners, watches and change filters hear of the entities as
/// of a spawn, once all are complete. If it throws before that, no entity is added.
HandleMap merge(World& into, const World& from);

/// Merges the present matches of a query, whose world may be `into` itself. Consumes no changes.
template <class... Terms> HandleMap merge(World& into, const Query<Terms...>& matches) {
    return detail::merge_matches(detail::Internals::storage(into),
                                 detail::Internals::spec(matches));
}

/// Moves the present matches of a query, with all their descendants, into another world.
///
/// It is a merge() that also brings transient values and those that can only be moved, followed by
/// a destroy() of the originals. Both worlds' listeners hear of it, those of `into` first. If it
/// throws before that, neither world has changed; if a listener throws, the move is completed.
template <class... Terms> HandleMap transfer(const Query<Terms...>& matches, World& into) {
    return detail::transfer_matches(detail::Internals::spec(matches),
                                    detail::Internals::storage(into));
}

/// Calls `listener()` after each restore, rewind or load of the world, once the world is whole.
///
/// The listener may do anything. If it throws, the others still run, and the exception then reaches
/// the caller of the completed restore.
template <class Function> Connection on_restore(World& world, Function listener) {
    auto call = [function = std::move(listener)](Entity /*none*/) mutable {
        if constexpr (std::is_invocable_v<Function&>) {
            function();
        } else {
            static_assert(detail::never<Function>, "weft: an on_restore listener takes nothing.");
        }
    };
    return detail::listen_for_restore(detail::Internals::storage(world),
                                      detail::callable_of<void>(call));
}

/// What is fixed when a History is made.
struct HistoryOptions {
    /// Makes each capture and rewind compare the pages that it takes for unchanged, and report a
    /// write that the world did not see as an error. It costs about as much as a full capture.
    bool verify = false;
};

/// A ring of a world's latest states, for rollback. Frames share the pages that did not change.
///
/// It relies on the world seeing every write: a mutable reference must not be kept across a
/// capture or a rewind. Its memory comes from the world's allocator. Either may be destroyed first;
/// without its world it is empty.
class History {
public:
    /// An empty ring that keeps the latest `capacity` captures, of which there must be at least 1.
    History(World& world, std::size_t capacity, HistoryOptions options = {});

    /// Adds the present state as the newest frame, dropping the oldest if the ring is full, and
    /// returns the new frame(). An error inside a loop, and wherever weft::capture() is; the ring
    /// is then unchanged.
    std::uint64_t capture();
    /// Restores the frame `steps` before the newest, as weft::restore() does, and drops the frames
    /// after it. Zero goes back to the last capture. An error unless `steps` is below size().
    void rewind(std::size_t steps = 0);
    /// Brings bytes() up to at least `total_bytes` now. Captures use that memory before they ask
    /// for more, so a ring that is filling, or whose frames grow, need not allocate.
    ///
    /// It writes to each page, so that no capture waits for the system to supply one. The memory is
    /// kept until the history goes. If it cannot be had, the frames are unchanged.
    void reserve(std::size_t total_bytes);

    /// The number of the newest frame. The first capture is frame 0, and rewind(n) subtracts n.
    /// An error if the ring is empty.
    [[nodiscard]] std::uint64_t frame() const;
    /// The number of frames held.
    [[nodiscard]] std::size_t size() const;
    /// The most frames that it holds.
    [[nodiscard]] std::size_t capacity() const;
    /// The memory that it holds, without what its values allocate for themselves.
    [[nodiscard]] std::size_t bytes() const;

private:
    friend struct detail::HistoryAccess;
    detail::WeakWorld ring_;
    detail::ErrorPolicy errors_;
};

}  // namespace weft
