// A local() change filter or watch is not rewound. What it has pending follows its entities to the
// slots that they have in the frame, and it hears of the difference between the two states.

#include <tuple>

#include "mutation/listener.hpp"
#include "mutation/watch_chains.hpp"
#include "mutation/watch_state.hpp"
#include "snapshot/restoration.hpp"

namespace weft::detail {
namespace {

const Piece* piece_of(std::span<const Piece> pieces, std::uint32_t page) {
    const auto found = std::partition_point(pieces.begin(), pieces.end(),
                                            [&](const Piece& piece) { return piece.key < page; });
    return found != pieces.end() && found->key == page ? &*found : nullptr;
}

bool chunk_has(const Chunk& chunk, const TypeInfo& type, Slot slot) {
    return chunk.form == Chunk::Form::block ? test_bit(chunk.words(), offset_of(slot))
                                            : std::ranges::binary_search(chunk.keys(type), slot);
}

bool is_earlier_link(const RestorePlan::OldPair& a, const RestorePlan::OldPair& b) {
    return std::tie(a.source, a.target) < std::tie(b.source, b.target);
}

template <class Visit> void for_each_link(const Graph& graph, const Column& relation, Visit visit) {
    if (relation.outgoing == nullptr) return;
    const Column& sources = *relation.outgoing;
    for (Slot slot = sources.next_holder(0); slot != none; slot = sources.next_holder(slot + 1)) {
        for_each_edge(graph, relation, Side::source, slot, [&](EdgeId edge) {
            visit(RestorePlan::OldPair{graph.handle(slot), graph.handle(graph.edges[edge].target()),
                                       graph.edges.value(edge)});
        });
    }
}

}  // namespace

void Restoration::plan_reports() {
    const auto is_local = [](const auto* observer) { return observer->local; };
    if (std::ranges::none_of(state_.readers, is_local) &&
        std::ranges::none_of(state_.watches, is_local))
        return;
    PieceFinder saved_pages{frame_[frame_.pages]};
    for (const Page* page : state_.slot_table.pages) {
        const Piece* saved = saved_pages.find(page->number);
        if ((!page->local || page->group == nullptr) &&
            (saved == nullptr || !baseline_.covers(page->stamp) || !baseline_.has(*saved)))
            plan_.replaced_pages.push_back(page->number);
    }
    for (Reader* reader : state_.readers) {
        if (reader->local) plan_report(*reader);
    }
    for (WatchState* watch : state_.watches) {
        if (watch->local) plan_report(*watch);
    }
}

template <class Vanished> void Restoration::plan_marks(SlotSet& marks, Vanished vanished) {
    plan_.kept_sets.push_back(&marks);
    for (const std::uint32_t page : plan_.replaced_pages) {
        for_each_offset(marks.words(page), [&](std::uint32_t offset) {
            const Slot from = page * page_slots + offset;
            const Entity entity = state_.handle(from);
            if (!entity) return;
            const Slot to = saved_slot(entity);
            to != none ? plan_.marks.push_back({&marks, to}) : vanished(entity, from);
        });
    }
}

void Restoration::plan_report(Reader& reader) {
    plan_marks(reader.pending, [](Entity, Slot) {});
    const Column& column = *reader.column;
    for (const RestorePlan::Step& step : plan_.steps) {
        if (reader.target || step.column != &column) continue;
        reader.test == Test::removed ? plan_losses(reader, step) : plan_gains(reader, step);
    }
    for (const RestorePlan::Move& move : plan_.moves) {
        if (reader.target || reader.test != Test::removed || move.column != &column ||
            move.to != none)
            continue;
        const Slot slot = saved_slot(state_.handle(move.from));
        if (slot != none) plan_.marks.push_back({&reader.pending, slot});
    }

    if (column.outgoing == nullptr || keeps_pairs(column)) return;
    const std::size_t first = plan_.old_pairs.size();
    for_each_link(state_, column, [&](const RestorePlan::OldPair& pair) {
        if (reader.hears(pair.target)) plan_.old_pairs.push_back(pair);
    });
    std::sort(plan_.old_pairs.begin() + first, plan_.old_pairs.end(), is_earlier_link);
    plan_.pair_reports.push_back({&reader, range_from(plan_.old_pairs, first)});
}

void Restoration::plan_losses(Reader& reader, const RestorePlan::Step& step) {
    const Column& column = *step.column;
    const SavedColumn* saved = plan_.bindings[column.position].saved;
    const auto pieces = frame_[saved != nullptr ? saved->holders : Range{}];
    for_each_holder(column, step.page, [&](Slot from) {
        const Slot to = saved_slot(state_.handle(from));
        if (to == none) return;
        const Piece* piece = piece_of(pieces, page_of(to));
        if (piece == nullptr || !chunk_has(*piece->chunk, *column.type, to))
            plan_.marks.push_back({&reader.pending, to});
    });
}

void Restoration::plan_gains(Reader& reader, const RestorePlan::Step& step) {
    if (step.chunk == nullptr) return;
    const Column& column = *step.column;
    const TypeInfo& type = *column.type;
    const Chunk& chunk = *step.chunk;
    const Entity* handles =
        reinterpret_cast<const SavedPage*>(piece_of(frame_[frame_.pages], step.page)->chunk->data())
            ->handles;
    const auto consider = [&](Slot to, auto is_same) {
        const Slot from = state_.entities.find(handles[offset_of(to)]);
        if (from == none || !column.has(from) ||
            (reader.test == Test::changed && !column.is_tag() && !is_same(from)))
            plan_.marks.push_back({&reader.pending, to});
    };
    if (chunk.form == Chunk::Form::list) {
        for (std::size_t i = 0; i < chunk.count; ++i) {
            consider(chunk.keys(type)[i], [&](Slot from) {
                return is_known_same(type, column.value(from), chunk.list_value(type, i));
            });
        }
        return;
    }
    for_each_offset(chunk.words(), [&](std::uint32_t offset) {
        consider(step.page * page_slots + offset, [&](Slot from) {
            return is_known_same(type, column.values(*column.block(page_of(from))), offset_of(from),
                                 chunk.block_values(), offset);
        });
    });
}

// Its members stay for now, those that the frame lacks apart. report_to_watches() does the rest.
void Restoration::plan_report(WatchState& watch) {
    const std::size_t first = plan_.departures.size();
    const auto ignore = [](Entity, Slot) {};
    plan_marks(watch.members, [&](Entity entity, Slot slot) {
        plan_.departures.push_back({&watch, entity, true, !watch.entered.has(slot)});
    });
    plan_marks(watch.entered, ignore);
    plan_marks(watch.exited, [&](Entity entity, Slot /*slot*/) {
        plan_.departures.push_back({&watch, entity, false, true});
    });
    watch.vanished.reserve(watch.vanished.size() + plan_.departures.size() - first);
}

void Restoration::commit_reports() noexcept {
    for (SlotSet* marks : plan_.kept_sets) {
        for (const std::uint32_t page : plan_.replaced_pages) marks->forget_page(page);
    }
    for (const RestorePlan::Mark mark : plan_.marks) mark.set->set(mark.slot);
    for (const RestorePlan::Departure& departure : plan_.departures) {
        WatchState& watch = *departure.watch;
        if (departure.member) {
            --watch.member_count;
            watch.vanished.push_reserved(departure.entity);
        }
        if (!departure.reported) continue;
        --watch.reported;
        watch.dead.push_reserved(departure.entity);
    }
    for (const RestorePlan::PairReport& report : plan_.pair_reports)
        report_pairs(*report.reader, part_of(plan_.old_pairs, report.before));
}

// The old values are destroyed only after this.
void Restoration::report_pairs(Reader& reader,
                               std::span<const RestorePlan::OldPair> before) noexcept {
    Column& relation = *reader.column;
    if (reader.test == Test::removed) {
        for (const RestorePlan::OldPair& old : before) {
            const Slot source = state_.entities.find(old.source);
            const Slot target = state_.entities.find(old.target);
            if (source != none && (target == none || find_edge(relation, source, target) == none))
                reader.pending.set(source);
        }
        return;
    }
    const auto is_same = [&](const RestorePlan::OldPair& old, const RestorePlan::OldPair& pair) {
        if (reader.test == Test::added || old.value == pair.value) return true;
        const Key key{nullptr, nullptr, &relation, relation.id, pair.target, true};
        return is_known_same(*value_column(state_, key)->type, old.value, pair.value);
    };
    for_each_link(state_, relation, [&](const RestorePlan::OldPair& pair) {
        if (!reader.hears(pair.target)) return;
        const auto old = std::lower_bound(before.begin(), before.end(), pair, is_earlier_link);
        if (old == before.end() || is_earlier_link(pair, *old) || !is_same(*old, pair))
            reader.pending.set(state_.entities.find(pair.source));
    });
}

void Restoration::unsettle(WatchState& watch) noexcept {
    rebuild_chains(watch);
    for_each_mismatch(watch, [&](std::uint32_t page, std::uint32_t w, Word came, Word went) {
        state_.unsettled.set_word(page, w, came | went);
        state_.has_unsettled = true;
    });
}

void report_to_watches(State& state, FirstException& thrown) noexcept {
    for_each_member(state.watches, [&](WatchState& watch) {
        const WatchCall call{watch};
        const UserCodeScope busy{state};
        for (std::size_t i = 0; i < watch.vanished.size(); ++i)
            emit(state, watch.on_exit, watch.vanished[i], {}, nullptr, thrown);
        watch.vanished.clear();
    });
    settle_watches(state, thrown);
}

}  // namespace weft::detail
