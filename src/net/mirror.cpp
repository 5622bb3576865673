#include "net/mirror.hpp"

#include <random>

namespace weft::detail::net {
namespace {

// No order that shows depends on it.
std::uint64_t random_salt() {
    std::random_device device;
    return std::uint64_t{device()} << 32U | device();
}

bool is_ordinary(Entity entity) { return entity.generation() != 0 && is_simulated(entity); }

template <class T> bool has_repeats(std::vector<T>& items) {
    std::ranges::sort(items);
    return std::ranges::adjacent_find(items) != items.end();
}

}  // namespace

Mirror::Mirror(WorldView world, Bytes description, const ReplicaOptions& options)
    : world_(world),
      options_(options),
      catalogue_(make_catalogue(description)),
      by_handle_(random_salt()),
      references_(random_salt()) {
    for (const SentType& type : catalogue_->types()) {
        const bool interpolated = std::ranges::count(options.interpolated, type.column.id()) != 0;
        is_plain_.insert(is_plain_.end(), {type.format.accepts_all(), false});
        is_interpolated_.insert(is_interpolated_.end(), {interpolated, false});
    }
}

std::unique_ptr<Catalogue> Mirror::make_catalogue(Bytes description) {
    const auto map = [this](Entity server) {
        if (!inspecting_) return to_local(server);
        if (server) named_.push_back(server);
        return Entity{};
    };
    return std::make_unique<Catalogue>(world_, description, map, options_.max_entity_bytes);
}

void Mirror::renew_catalogue() {
    try {
        catalogue_ = make_catalogue(catalogue_->description());
    } catch (const io::Refusal& refusal) {
        io::refuse("a type has changed since the link began, and now " + refusal.message +
                   " Then clear() the replica, and give it a new feed.");
    }
}

Entity Mirror::to_local(Entity server) const {
    const std::uint32_t number = find(server);
    if (number == none || entities_[number].undone) return {};
    return world_.alive(entities_[number].local) ? entities_[number].local : Entity{};
}

std::size_t Mirror::bytes() const {
    return store_.bytes() + entities_.bytes() + by_handle_.bytes() + references_.bytes() +
           work.bytes() + bytes_of(seats_, parsed_, entries_, named_, targets_, earlier_);
}

void Mirror::read(Bytes records, bool only_one, std::uint64_t sequence, std::uint64_t tick,
                  std::size_t spare) {
    parse(records, only_one);
    require_fit(sequence, spare);
    for (const Parsed& record : parsed_) store(record, sequence, tick);
}

template <class Visit>
WEFT_INLINE void Mirror::read_values(const Parsed& record, ByteReader& in, Visit visit) const {
    for (const std::uint32_t entry :
         std::span{entries_}.subspan(record.first_entry, record.entry_count)) {
        const auto key = static_cast<ValueKey>(entry / 2);
        const bool absent = entry % 2 != 0;
        const std::uint32_t size = absent ? 0 : catalogue_->fixed_size(key);
        visit(key, in.raw(size != none ? size : in.number()), absent);
    }
}

void Mirror::parse(Bytes records, bool only_one) {
    parsed_.clear();
    entries_.clear();
    Parsed last_update{};
    std::uint32_t next_place = 0;
    for (ByteReader in{records}; !in.rest().empty();) {
        if (only_one && !parsed_.empty()) breach("a transfer holds more than one record");
        const std::uint32_t head = in.u32();
        const auto kind = static_cast<RecordKind>(head % 4);
        Parsed& record =
            parsed_.emplace_back(kind == RecordKind::like_last ? last_update : Parsed{});
        record.place = (next_place + head / 4) % place_end;
        next_place = record.place + 1;
        if (record.place < seats_.size()) prefetch(&seats_[record.place]);
        if (kind == RecordKind::departure) {
            record.kind = kind;
            record.died = in.flag();
            continue;
        }
        if (kind == RecordKind::whole) {
            record.handle = in.entity();
            if (record.handle != any && !is_ordinary(record.handle))
                breach("a handle is impossible");
        }
        if (kind != RecordKind::like_last) {
            record.kind = kind;
            parse_entries(in, record);
            if (kind == RecordKind::update) last_update = record;
        }
        if (record.kind != RecordKind::whole && record.entry_count == 0)
            breach("an update is empty");
        const Bytes start = in.rest();
        read_values(record, in, [&](ValueKey key, Bytes bytes, bool absent) {
            if (is_plain_[key] == 0 && !absent) inspect(key, bytes);
        });
        record.values = start.first(start.size() - in.rest().size());
    }
}

void Mirror::parse_entries(ByteReader& in, Parsed& record) {
    const std::size_t keys = is_plain_.size();
    record.first_entry = static_cast<std::uint32_t>(entries_.size());
    record.entry_count = in.below(keys + 1);
    record.suits_entity = record.suits_resources = true;
    sorted_keys_.clear();
    for (std::uint32_t i = 0; i < record.entry_count; ++i) {
        const std::uint32_t entry = entries_.emplace_back(in.below(2 * keys));
        const auto key = static_cast<ValueKey>(entry / 2);
        const SentType& type = catalogue_->type_of(key);
        record.suits_entity &=
            type.on_entities && (is_pairs(key) || !type.column.type().only_pairs);
        record.suits_resources &= type.resource && !is_pairs(key);
        sorted_keys_.push_back(key);
    }
    if (has_repeats(sorted_keys_)) breach("a record has a value twice");
}

void Mirror::inspect(ValueKey key, Bytes bytes) {
    named_.clear();
    inspecting_ = true;
    const Finally done{[&] { inspecting_ = false; }};
    const SentType& type = catalogue_->type_of(key);
    if (!is_pairs(key)) return loose.with_decoded(type, bytes, [](void* /*value*/) {});

    targets_.clear();
    for_each_pair(*catalogue_, type, bytes, [&](Entity target, const SentType* home, Bytes value) {
        if (!is_ordinary(target) &&
            (!is_component_id(catalogue_->from_sent(target)) || target == any))
            breach("a pair's target is impossible");
        targets_.push_back(target);
        if (is_ordinary(target)) named_.push_back(target);
        if (home != nullptr) loose.with_decoded(*home, value, [](void* /*value*/) {});
    });
    if (targets_.empty() || has_repeats(targets_))
        breach("a list of pairs is empty or repeats one");
    if (targets_.size() > 1 && type.column.traits().exclusive) {
        io::refuse("an entity has two targets of " + quote(type.column.name()) +
                   ", which is exclusive on the client. Give it the same traits on both sides.");
    }
}

void Mirror::require_fit(std::uint64_t sequence, std::size_t spare) {
    std::size_t seats = seats_.size();
    std::size_t newcomers = 0;
    bool grows = false;
    for (const Parsed& record : parsed_) {
        if (record.place < seats_.size() && seats_[record.place].entity != none)
            prefetch(&entities_[seats_[record.place].entity]);
    }
    for (const Parsed& record : parsed_) {
        const Seat seat = record.place < seats_.size() ? seats_[record.place] : Seat{};
        seats = std::max<std::size_t>(seats, record.place + 1);
        if (seat.sequence >= sequence || record.kind == RecordKind::departure) continue;
        grows = true;
        Entity server = record.handle;
        if (seat.entity != none) {
            entities_[seat.entity].values.prefetch();
            prefetch_slot(world_, entities_[seat.entity].local);
            server = entities_[seat.entity].server;
        } else if (const std::uint32_t known = find(server); known == none) {
            newcomers += server != any ? 1U : 0U;
        } else if (!entities_[known].departing) {
            breach("an entity has two places");
        }
        if (!server) breach("it changes an entity that was never sent");
        if (record.kind == RecordKind::whole && server != record.handle)
            breach("a place has two entities");
        if (!(server == any ? record.suits_resources : record.suits_entity))
            breach("a value is where its type cannot be");
    }
    // A feed keeps the places of what has left for a while, and of matches that it does not send.
    if (size() + newcomers > options_.max_entities || seats / 4 > options_.max_entities + 1024) {
        io::refuse("the server sends more than the limit of " +
                   std::to_string(options_.max_entities) +
                   " entities. If that is sound, raise ReplicaOptions::max_entities.");
    }
    if ((grows && spare == 0) || (seats - seats_.size()) > spare / (2 * sizeof(Seat)))
        refuse_memory(options_);
    seats_.resize(seats);
}

WEFT_INLINE void Mirror::store(const Parsed& record, std::uint64_t sequence, std::uint64_t tick) {
    Seat& seat = seats_[record.place];
    if (seat.sequence >= sequence) return;
    if (record.kind == RecordKind::departure) {
        if (const std::uint32_t number = std::exchange(seat.entity, none); number != none) {
            entities_[number].departing = true;
            entities_[number].died = record.died;
            list(number);
        }
        seat.sequence = sequence;
        return;
    }
    if (WEFT_UNLIKELY(seat.entity == none)) seat.entity = open(record.handle);
    // Only a packet that gives one entity two places gets here.
    if (WEFT_UNLIKELY(seat.entity == none)) return;

    const std::uint32_t number = seat.entity;
    Mirrored& item = entities_[number];
    item.torn = true;
    if (record.kind == RecordKind::whole) {
        const auto entries = std::span{entries_}.subspan(record.first_entry, record.entry_count);
        // A removal moves only the values after it, so the walk stays in step.
        for (auto at = item.values.begin(); at != item.values.end(); ++at) {
            const ValueKey key = (*at).key;
            if (key < earlier_bit && std::ranges::count(entries, 2U * key) == 0) remove(item, key);
        }
    }
    ByteReader in{record.values};
    read_values(record, in, [&](ValueKey key, Bytes bytes, bool absent) {
        absent ? remove(item, key) : put(number, key, bytes, tick);
    });
    item.torn = false;
    item.tick = tick;
    item.kept_back = item.predicted;
    seat.sequence = sequence;
    list(number);
}

std::uint32_t Mirror::open(Entity server) {
    if (const std::uint32_t known = find(server); known != none)
        return std::exchange(entities_[known].departing, false) ? known : none;
    by_handle_.make_room();
    work.make_room(entities_.end() + 1 - work.size());
    const std::uint32_t number = entities_.take();
    entities_[number].server = server;
    by_handle_.put(server, number);
    return number;
}

WEFT_INLINE void Mirror::put(std::uint32_t number, ValueKey key, Bytes bytes, std::uint64_t tick) {
    Mirrored& item = entities_[number];
    Encoded* old = item.values.find(key);
    if (old != nullptr && old->holds(bytes)) return;
    if (is_plain_[key] == 0 && (is_pairs(key) || catalogue_->type_of(key).shape->has_entities)) {
        inspect(key, bytes);
        references_.drop(item.references, [&](ValueKey held) { return held == key; });
        for (const Entity target : named_) references_.add(item.references, number, key, target);
    }
    if (is_interpolated_[key] != 0 && old != nullptr && !old->absent) {
        earlier_.assign(old->bytes().begin(), old->bytes().end());
        const auto earlier = static_cast<ValueKey>(key | earlier_bit);
        store_.put(item.values, item.values.find(earlier), earlier, earlier_).tick = item.tick;
        old = item.values.find(key);
    }
    Encoded& value = store_.put(item.values, old, key, bytes);
    value.tick = tick;
    value.pending = true;
}

void Mirror::remove(Mirrored& item, ValueKey key) {
    Encoded* old = item.values.find(key);
    if (old == nullptr || old->absent) return;
    store_.remove(item.values, *old).pending = true;
    references_.drop(item.references, [&](ValueKey held) { return held == key; });
    // It was made after the value itself, so it lies after it.
    if (Encoded* earlier = item.values.find(static_cast<ValueKey>(key | earlier_bit)))
        store_.remove(item.values, *earlier);
}

void Mirror::list_referrers(Entity server) {
    references_.for_each_to(server, [&](std::uint32_t holder, ValueKey key) {
        if (Encoded* value = entities_[holder].values.find(key)) value->pending = true;
        list(holder);
    });
}

void Mirror::dismiss_all() {
    std::ranges::fill(seats_, Seat{});
    for (std::uint32_t number = 0; number < end(); ++number) {
        Mirrored& item = entities_[number];
        if (!item.server) continue;
        item.died = item.died && item.departing;
        item.departing = true;
        item.parent = {};
        list(number);
    }
}

void Mirror::release(std::uint32_t number) {
    Mirrored& item = entities_[number];
    references_.drop(item.references, [](ValueKey /*key*/) { return true; });
    by_handle_.erase(item.server);
    store_.release(item.values);
    Mirrored blank;
    blank.listed = item.listed;
    blank.stalled = item.stalled;
    item = blank;
    entities_.give_back(number);
}

void refuse_memory(const ReplicaOptions& options) {
    io::refuse("the replica would hold more than the limit of " +
               std::to_string(options.max_memory) +
               " bytes. If the server is sound, raise ReplicaOptions::max_memory.");
}

}  // namespace weft::detail::net
