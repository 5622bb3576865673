#pragma once

#include <string_view>

namespace weft {

class World;

/// Declares components, their traits and their listeners once, for every world that applies it.
///
/// The components that `declare` names with World::component() or World::define(), up to 1,024, get
/// ids that depend only on the module's name and their order in it.
struct Module {
    /// Unique among the modules of a program.
    std::string_view name;
    /// Called once by World::apply(). It may apply others.
    void (*declare)(World& world) = nullptr;
    /// Where the module is written, which the compiler fills in. It tells two modules with one name
    /// from the copies of one that a header gives to several files.
    const char* file = __builtin_FILE();
    /// The line in that file.
    int line = __builtin_LINE();
};

}  // namespace weft
