#pragma once

// The part of a save that holds what is yet to be seen: named change filters, events and clocks.

#include "io/builder.hpp"
#include "io/type_list.hpp"

namespace weft::detail::io {

struct SavedReader {
    std::string name;
    Entity id;
    Test test;
    Entity target;
    std::vector<Slot> pending;
};

void write_pending(Writer& out, const Contents& contents, Result& result);
/// Fills the scratch world's timeline, and returns the readers.
std::vector<SavedReader> read_pending(Parser& parser, Builder& builder);

/// Passes a save's readers to the world's own. One that the world lacks is parked in it, for a
/// query that is made later. Unless commit() is called, the world is left as it was.
class ReaderHandover : Pinned {
public:
    ReaderHandover(State& world, std::vector<SavedReader> saved);
    ~ReaderHandover();

    /// Call once the world has the save's entities.
    void commit() noexcept;

private:
    void release() noexcept;

    State& world_;
    std::vector<SavedReader> saved_;
    /// Beside `saved_`.
    std::vector<Reader*> own_;
    /// The readers that have been made here; after commit(), those that an earlier load parked.
    Vector<Reader*> parked_;
};

}  // namespace weft::detail::io
