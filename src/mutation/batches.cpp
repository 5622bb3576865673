// A batch first selects its entities, and then changes them: a page at a time where no user code
// would run, and otherwise through the same calls as a loop would make.

#include <cstring>

#include <weft/detail/query/cursor.hpp>

#include "mutation/insertion.hpp"
#include "mutation/removal.hpp"
#include "mutation/selection.hpp"

namespace weft::detail {
namespace {

// The column, if changing it takes no user code: neither its values' nor that of these hooks.
Column* plain_column(const State& state, const Key& key, std::uint32_t hooks) {
    Column* column = resolve(state, key).column;
    const bool plain = !key.pair && column != nullptr && !column->rare && !column->is_sparse() &&
                       column->type->trivial && column != state.registry.prefab &&
                       (column->hooks & (hooks | Hook::watched | Hook::local)) == 0;
    return plain ? column : nullptr;
}

bool put_page(State& state, const Key& key, Put mode, const Source& source, const Page& page,
              const Word* mask) {
    Column* column = plain_column(state, key, Hook::on_add | Hook::on_change);
    if (column == nullptr || !state.alive(column->id)) return false;
    if (!column->is_tag() && (mode != Put::set || !is_plain(*column, source))) return false;
    if (next_bit(mask, page_words, 0) == none) return true;
    Block& block = column->open_block(page.number);
    const bool recorded = (column->hooks & Hook::written) != 0;
    for (std::uint32_t w = 0; w < page_words; ++w) {
        if (mask[w] == 0) continue;
        if (recorded) {
            record_event(block, Event::add, w, mask[w] & ~block.words[w]);
            if (!column->is_tag()) record_event(block, Event::change, w, mask[w] & block.words[w]);
        }
        block.set_word(w, mask[w]);
        if (column->is_tag()) continue;
        for (const std::uint32_t bit : SetBits{mask[w]}) store_plain(block, w * 64 + bit, source);
    }
    state.changed();
    return true;
}

// A strict world refuses the whole batch, before any of it is done.
void require_each(const QuerySpec& spec, const char* operation, const Key& key, bool present) {
    const Graph& graph = graph_of(spec.storage());
    if (!graph.options.strict) return;
    Pass pass{spec, Purpose::inspect};
    for (Cursor cursor{pass}; cursor.next();) {
        for (const std::uint32_t w : SetBits{cursor.words}) {
            for (const std::uint32_t bit : SetBits{cursor.mask[w]}) {
                const Slot slot = cursor.page->number * page_slots + w * 64 + bit;
                if (holds(graph, key, slot) == present) continue;
                const Call call{graph, operation, &key, graph.handle(slot)};
                static_cast<void>(present ? call.skip_absent() : call.skip_present());
            }
        }
    }
}

// An entity's column may be recycled in the middle of a batch, so its key goes by id.
Key lasting(Key key) {
    if (key.column != nullptr && key.column->role == Role::entity) key.column = nullptr;
    return key;
}

void remove_selected(State& state, Selection& selection, const Key& key) {
    const auto whole = [&](const Page& page, const Word* mask) {
        Column* column = plain_column(state, key, Hook::on_remove);
        if (Block* block = column != nullptr ? column->block(page.number) : nullptr) {
            const bool recorded = (column->hooks & Hook::written) != 0;
            for (const std::uint32_t w : SetBits{block->occupied}) {
                if (recorded) record_event(*block, Event::remove, w, mask[w] & block->words[w]);
                block->clear_word(w, mask[w]);
            }
            column->close_block(*block);
            state.changed();
        }
        return column != nullptr;
    };
    selection.apply(whole, [&](Entity entity) {
        if (is_being_destroyed(state, entity)) return;
        FirstException thrown;
        remove_matching(state, state.entities.find(entity), resolve(state, key), thrown);
        thrown.rethrow();
    });
}

}  // namespace

void put_all(const QuerySpec& spec, const char* operation, const Key& given, Put mode,
             const Source& source) {
    spec.require_writable(operation);
    State& state = state_of(spec.storage());
    const Key resolved = declare(state, given);
    const Call call{state, operation, &resolved, {}};
    require_addable(call, source);
    call.require_unlocked();
    if (mode == Put::add) require_each(spec, operation, resolved, false);

    const Key key = lasting(resolved);
    const Borrowed<SlotSet> marks{state.selections, state};
    Selection selection{state, *marks};
    selection.prepare(spec);
    Pass pass{spec, Purpose::visit};
    selection.take(pass);
    selection.apply(
        [&](const Page& page, const Word* mask) {
            return put_page(state, key, mode, source, page, mask);
        },
        [&](Entity entity) { put(state, operation, entity, key, mode, source); });
}

void put_all_raw(const QuerySpec& spec, Id id, const void* value) {
    const Key key = resolve(spec.storage(), key_of(id));
    put_all(spec, "set_all_raw", key, Put::set,
            raw_source({spec.storage(), "set_all_raw", &key, {}}, value));
}

void remove_all(const QuerySpec& spec, const Key& given) {
    spec.require_writable("remove_all");
    State& state = state_of(spec.storage());
    const Key key = as_pattern(resolve(state, given));
    require_removable(state, "remove_all", {}, key);
    Call{state, "remove_all", &key, {}}.require_unlocked();
    require_each(spec, "remove_all", key, true);
    const Borrowed<SlotSet> marks{state.selections, state};
    Selection selection{state, *marks};
    selection.prepare(spec);
    Pass pass{spec, Purpose::visit};
    selection.take(pass);
    remove_selected(state, selection, lasting(key));
}

void remove_everywhere(Storage& storage, const Key& given) {
    State& state = state_of(storage);
    const Key key = as_pattern(resolve(state, given));
    require_removable(state, "remove_all", {}, key);
    Call{state, "remove_all", &key, {}}.require_unlocked();
    const Borrowed<SlotSet> marks{state.selections, state};
    Selection selection{state, *marks};
    mark_holders(state, key, *marks);
    remove_selected(state, selection, lasting(key));
}

}  // namespace weft::detail
