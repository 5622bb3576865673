#pragma once

#include <memory>

#include <weft/world.hpp>

namespace weft::model {

/// An index of each kind, and sorted queries, on each way of storing a value.
class Indexes {
public:
    explicit Indexes(World& world);
    ~Indexes();

    /// Holds one component's indexes against a scan of the world. They take turns, so each has
    /// several calls to catch up with. Returns the fault, or null.
    const char* audit();

private:
    struct All;
    std::unique_ptr<All> all_;
};

}  // namespace weft::model
