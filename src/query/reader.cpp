#include "query/reader.hpp"

#include <weft/detail/query/lookups.hpp>

#include "query/matcher.hpp"
#include "storage/tracker.hpp"

namespace weft::detail {

Reader::Reader(Matcher& world, const Term& term, std::string_view reader_name)
    : matcher(world),
      column(&world.registry.open(term.key.first)),
      test(term.test),
      target(term.key.target),
      serial(++world.serial),
      pending(world, test == Test::removed),
      taken(world, test == Test::removed),
      name(world.heap) {
    name.assign(reader_name.data(), reader_name.size());
    Vector<Reader*>& listed = column->open_observers().readers;
    listed.reserve(listed.size() + 1);
    matcher.readers.reserve(matcher.readers.size() + 1);
    if (test == Test::removed) matcher.removal_readers.push_back(this);
    listed.push_reserved(this);
    matcher.readers.push_reserved(this);
    column->refresh_hooks();

    if (term.reader == nullptr) {
        mark_holders(true);
        replace_parked();
    } else {
        pending.merge(term.reader->pending);
        pending.merge(term.reader->taken);
    }
}

Reader::~Reader() {
    if (test == Test::removed) matcher.removal_readers.remove(this);
    matcher.readers.remove(this);
    column->observers->readers.remove(this);
    column->refresh_hooks();
    matcher.registry.release_if_unused(*column);
}

void Reader::set_name(std::string_view text) {
    if (text == std::string_view{name.data(), name.size()}) return;
    name.assign(text.data(), text.size());
    replace_parked();
}

void Reader::replace_parked() noexcept {
    for (Reader* parked : matcher.parked_readers) {
        if (parked->column != column || parked->test != test || parked->target != target ||
            std::string_view{parked->name.data(), parked->name.size()} !=
                std::string_view{name.data(), name.size()}) {
            continue;
        }
        pending.swap(parked->pending);
        matcher.parked_readers.remove(parked);
        return matcher.heap.destroy(parked);
    }
}

void Reader::mark_holders(bool locals_too) {
    if (test == Test::removed) return;
    if (!target) pending.merge(*column, locals_too);
    if (column->outgoing != nullptr) pending.merge(*column->outgoing, locals_too);
}

void Reader::begin_pass() noexcept {
    pending.swap(taken);
    passing = true;
}

void Reader::end_pass(bool completed) noexcept {
    if (!completed) pending.merge(taken);
    taken.clear();
    passing = false;
}

namespace {

WEFT_INLINE void record(Column& column, Event event, std::uint32_t page, std::uint32_t w, Word bits,
                        Entity target) {
    if ((column.hooks & Hook::stamped) != 0) column.touch(page);
    if ((column.hooks & Hook::filtered) == 0) return;
    if ((column.hooks & Hook::tracked) != 0) mark_trackers(column, page, w, bits);
    for (Reader* reader : column.observers->readers) {
        const bool wanted = event == Event::add ? reader->test != Test::removed
                            : event == Event::remove
                                ? reader->test == Test::removed
                                : reader->test == Test::changed && !reader->passing;
        if (wanted && reader->hears(target)) reader->pending.set_word(page, w, bits);
    }
}

}  // namespace

void record_event(Column& column, Event event, std::uint32_t page, std::uint32_t w, Word bits,
                  Entity target) {
    record(column, event, page, w, bits, target);
}

void note_write(Storage& storage, Entity entity, const Key& given) {
    const Key key = resolve(storage, given);
    record_event(*key.column, Event::change, storage.entities.find(entity), key.target);
}

void note_write(const Block& block, std::size_t offset) {
    record(*block.column, Event::change, block.page, static_cast<std::uint32_t>(offset / 64),
           bit_of(offset), {});
}

}  // namespace weft::detail
