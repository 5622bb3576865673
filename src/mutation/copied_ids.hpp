#pragma once

#include "mutation/state.hpp"

namespace weft::detail {

/// The columns of the copies that serve as tags or relations. If the copies never come to life, the
/// columns go with them.
class CopiedIds : Pinned {
public:
    explicit CopiedIds(State& state) : state_(state), columns_(state.heap) {}
    ~CopiedIds() {
        for (Column* column : columns_) {
            --column->pins;
            state_.registry.release_if_unused(*column);
        }
    }

    void open(Entity copy, const Column& original) {
        columns_.reserve(columns_.size() + 1);
        Column& column = state_.registry.open(copy);
        ++column.pins;
        columns_.push_reserved(&column);
        state_.registry.set_traits(column, original.traits);
    }

private:
    State& state_;
    Vector<Column*> columns_;
};

}  // namespace weft::detail
