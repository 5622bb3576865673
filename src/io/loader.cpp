#include "io/loader.hpp"

namespace weft::detail::io {

void construct_default(const TypeInfo& type, void* value) {
    if (type.construct != nullptr) return type.construct(type, value);
    if (!type.trivial) {
        refuse("the component " + std::string{type.label()} +
               " cannot be loaded, as it has no default constructor. Give it one.");
    }
    std::memset(value, 0, type.size);
}

void Loader::create(const Handles& handles) {
    if (std::string problem = create_entities(handles); !problem.empty())
        refuse(std::move(problem));
}

void Loader::account() {
    const std::size_t bytes = world.heap().bytes();
    if (bytes <= charged_) return;
    reading.charge(bytes - charged_, 1);
    charged_ = bytes;
}

}  // namespace weft::detail::io
