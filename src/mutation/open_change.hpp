#pragma once

// User code runs in the middle of changes, and may change anything itself. Each change that runs
// any leaves an OpenChange on a chain, from which the changes nested in it learn what is already
// being removed, and which values they must leave for the outer one to destroy. They live on the
// stack, so destroying never allocates.

#include <weft/detail/storage/edge.hpp>
#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

struct State;

struct OpenChange {
    enum class Kind : std::uint8_t {
        reading,    ///< The value is in use.
        removing,   ///< Its listeners are hearing that it goes.
        replacing,  ///< The same, for an exclusive pair that another will follow.
        building,   ///< Its constructor or destructor is running.
        dying,      ///< The whole entity goes. `rank` and `serial` say whose listeners have heard.
    };

    OpenChange* outer = nullptr;
    Kind kind = Kind::reading;
    /// The world no longer has the value, or has not got it yet.
    bool detached = false;
    /// Whether closing destroys the value, and whether it gives back its cell.
    bool owns_value = false;
    bool owns_cell = false;
    Slot slot = none;
    EdgeId edge = none;
    /// The edge's; zero for a plain id.
    std::uint64_t serial = 0;
    std::uint64_t rank = 0;
    Column* column = nullptr;
    /// The column whose type the value has; null for a tag.
    Column* home = nullptr;
    /// Pinned, if the value began in it.
    Block* block = nullptr;
    /// Whether the value is in `block` rather than a cell of home's pool.
    bool in_block = false;
    /// For the `fields` layout, only a sign that there is one.
    void* value = nullptr;
    Entity entity;
    Entity target;

    [[nodiscard]] bool is_of(const Column& of, Slot at, std::uint64_t edge_serial) const {
        return column == &of && slot == at && serial == edge_serial;
    }
};

/// Opens a change on an id that the slot has; or, without a column, on just the slot.
void open_change(State& state, OpenChange& change, OpenChange::Kind kind, Column* column, Slot slot,
                 EdgeId edge) noexcept;
/// Opens one that keeps a place for a value that is about to be made.
void open_empty_change(State& state, OpenChange& change, Column& column, Slot slot) noexcept;
/// Changes close in the reverse of the order opened. The last one on a dead entity frees its slot.
void close_change(State& state, OpenChange& change) noexcept;

/// Takes the held id out of the world. The outermost hold on it gets the value.
void erase_in_scope(State& state, OpenChange& change) noexcept;

/// The kind of removal that is under way for an id, or Kind::reading if there is none.
OpenChange::Kind removal_of(const State& state, const Column& column, Slot slot,
                            std::uint64_t serial);
/// The open change of a dying entity whose listeners have begun to hear of it, or null.
const OpenChange* dying_change_of(const State& state, Slot slot);

/// Keeps the inline paths away, and compaction, while a change may run user code.
class UserCodeScope : Pinned {
public:
    explicit UserCodeScope(Storage& storage) : storage_(storage) { ++storage_.busy; }
    ~UserCodeScope() { --storage_.busy; }

private:
    Storage& storage_;
};

/// A OpenChange for the length of a scope.
class ChangeScope : public OpenChange, Pinned {
public:
    ChangeScope(State& state, Kind of_kind, Column* of, Slot at, EdgeId pair = none) noexcept;
    /// For a value that is about to be made.
    ChangeScope(State& state, Column& of, Slot at) noexcept;
    ~ChangeScope() { close_change(state_, *this); }

private:
    State& state_;
    UserCodeScope busy_;
};

/// Keeps an entity's column from being recycled if the entity dies.
class ColumnPin : Pinned {
public:
    explicit ColumnPin(Column& column) : column_(column) { ++column_.pins; }
    ~ColumnPin() {
        --column_.pins;
        if (column_.role == Role::entity) column_.storage->registry.release_if_unused(column_);
    }

private:
    Column& column_;
};

}  // namespace weft::detail
