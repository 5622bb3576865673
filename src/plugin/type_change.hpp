#pragma once

// How the values of one column become those of another type.

#include "plugin/converter.hpp"
#include "snapshot/frame.hpp"

namespace weft::detail {

struct TypeChange {
    enum class Fate : std::uint8_t {
        /// The values stay as they are, and only the description changes.
        kept,
        converted,
        /// The holders lose the id.
        lost,
    };

    /// Makes a `to` in raw memory, from a whole value. If it fails, nothing is left there.
    [[nodiscard]] bool make(void* made, const void* old) const;
    /// Makes a page's values, and sets each one's bit in `made_words` once it is complete.
    [[nodiscard]] bool make_page(Word* made_words, std::byte* made, const Word* old_words,
                                 std::byte* old) const;

    Column* column;
    const TypeInfo* from;
    const TypeInfo* to;
    Fate fate = Fate::converted;
    Converter* converter = nullptr;
    /// Null if each new value is a default one.
    Converter::Plan* plan = nullptr;
};

inline void destroy_whole_value(const TypeInfo& type, void* value) noexcept {
    if (type.destroy != nullptr) type.destroy(type, value);
}

/// Calls `visit(Column& relation, EdgeId)` for each pair whose value has the column's type.
template <class Visit> void for_each_valued_pair(const State& state, Column& home, Visit visit) {
    if (home.is_tag()) return;
    const Slot slot = state.entities.find(home.id);
    for (Column* relation : state.registry.columns) {
        if (relation == &home) {
            const Column* sources = home.outgoing;
            for (Slot source = sources != nullptr ? sources->next_holder(0) : none; source != none;
                 source = sources->next_holder(source + 1))
                for_each_edge(state, home, Side::source, source,
                              [&](EdgeId edge) { visit(home, edge); });
        } else if (slot != none && relation->is_tag() && relation->incoming != nullptr &&
                   relation->incoming->has(slot)) {
            for_each_edge(state, *relation, Side::target, slot,
                          [&](EdgeId edge) { visit(*relation, edge); });
        }
    }
}

}  // namespace weft::detail
