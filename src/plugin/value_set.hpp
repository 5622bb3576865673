#pragma once

// All the values of one column's type, outside the column: those of entities, of pairs, and the
// resource. It trades places with what the column has, so a change of type can be staged before it
// is made, and taken back afterwards, without a value ever moving.

#include "plugin/type_change.hpp"

namespace weft::detail {

class ValueSet : Pinned {
public:
    ValueSet(Column& column, const TypeInfo& type);
    /// Destroys the values that it then has.
    ~ValueSet();

    /// Makes a value for each that the column has. False after a refusal.
    [[nodiscard]] bool fill(const TypeChange& change);
    /// Takes the id from the holders that it has no value for, and destroys those that no one
    /// holds.
    void reconcile(FirstException& thrown);
    /// Trades values and types with the column. Both must have the same holders.
    void exchange() noexcept;

private:
    struct Cell {
        /// Null unless it is a pair's.
        Column* relation;
        /// A slot, or an edge with its serial.
        std::uint32_t key;
        std::uint64_t serial;
        void* value;
    };

    bool fill_pages(const TypeChange& change);
    bool add_cell(const TypeChange& change, Cell cell);
    void drop_unheld() noexcept;
    void remove_unvalued(FirstException& thrown);
    void exchange_memory() noexcept;

    State& state_;
    Column& column_;
    /// Owns the memory. It is in no registry, and none of its blocks is in a page.
    Column store_;
    std::map<std::uint32_t, Block*> blocks_;
    std::vector<Cell> cells_;
};

}  // namespace weft::detail
