#pragma once

#include <cstdint>

#include <weft/allocator.hpp>
#include <weft/error.hpp>

namespace weft {

/// What is fixed when a World is made.
struct WorldOptions {
    /// Makes errors of the calls that would otherwise return false or do nothing, such as
    /// destroying a dead entity or adding a component twice.
    bool strict = false;
    /// The source of all of the world's memory; null for `operator new`.
    Allocator* allocator = nullptr;
    /// An index retires when the entity with this generation dies.
    std::uint32_t max_generation = 0xFFFFFFFFU;
    /// Hears of each Error before it is thrown or, without exceptions, before the program aborts.
    void (*on_error)(const Error& error) = nullptr;
    /// Keeps each entity in the slot that it was born in, until compact(). Otherwise the newest
    /// entity moves to the pages of its kind as it gains components, until a reference to one of
    /// its values is taken. Set this if worlds that must iterate alike differ in which references
    /// they take from an entity that is still being built.
    bool fixed_placement = false;
};

/// What happens to an entity when something that it refers to is destroyed.
enum class Cleanup : std::uint8_t {
    remove,   ///< It loses the pair or the id.
    destroy,  ///< It is destroyed too.
};

}  // namespace weft
