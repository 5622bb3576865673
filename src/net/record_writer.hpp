#pragma once

// Writes what one feed has to say about a place.

#include "net/places.hpp"
#include "net/published.hpp"

namespace weft::detail::net {

class RecordWriter {
public:
    /// Starts a packet's records, which lean on those before them.
    void restart() {
        next_place_ = 0;
        last_entries_.clear();
    }

    /// Writes the usual record in one go, and returns its end: an update with the same entries as
    /// the last, far from the packet's end. Null for any other.
    WEFT_INLINE std::byte* write_like_last(std::byte* at, const std::byte* end,
                                           const Published& published, std::uint32_t number,
                                           const Place& place) {
        if (place.stage != Place::Stage::known || place.in_fragments || last_entries_.empty())
            return nullptr;
        // Copies, as the compiler must assume that each byte written could change the originals.
        const Values values = published[place.item].values;
        const std::uint64_t acknowledged = place.acknowledged;
        std::span<const std::uint32_t> expected = last_entries_;
        if (values.size + 5 > static_cast<std::size_t>(end - at)) return nullptr;
        at = put_count(at, std::uint64_t{(number - next_place_) % place_end} << 2U);
        for (const Encoded& value : values) {
            if (value.tick <= acknowledged || !may_see(published.catalogue(), place, value))
                continue;
            if (expected.empty() || expected.front() != entry_of(value)) return nullptr;
            expected = expected.subspan(1);
            at = put_value(at, published.catalogue(), value);
        }
        if (!expected.empty()) return nullptr;
        next_place_ = number + 1;
        return at;
    }

    /// Picks the values to send, and returns the record's size; 0 if there is nothing to say.
    WEFT_INLINE std::size_t prepare(const Published& published, std::uint32_t number,
                                    const Place& place) {
        gap_ = (number - next_place_) % place_end;
        const std::size_t head = count_bytes(std::uint64_t{gap_} << 2U);
        if (place.stage == Place::Stage::leaving) {
            kind_ = RecordKind::departure;
            return head + 1;
        }
        const Catalogue& catalogue = published.catalogue();
        const bool whole = place.stage == Place::Stage::entering;
        std::size_t size = head;
        bool like_last = !whole;
        picked_.clear();
        for (const Encoded& value : published[place.item].values) {
            if ((whole ? value.absent : value.tick <= place.acknowledged) ||
                !may_see(catalogue, place, value))
                continue;
            like_last = like_last && picked_.size() < last_entries_.size() &&
                        last_entries_[picked_.size()] == entry_of(value);
            picked_.push_back(&value);
            size += value.size + (is_counted(catalogue, value) ? count_bytes(value.size) : 0);
        }
        if (!whole && picked_.empty()) return 0;
        kind_ = RecordKind::like_last;
        if (WEFT_LIKELY(like_last && picked_.size() == last_entries_.size())) return size;

        kind_ = whole ? RecordKind::whole : RecordKind::update;
        last_entries_.reserve(picked_.size());
        size += count_bytes(picked_.size());
        for (const Encoded* value : picked_) size += count_bytes(entry_of(*value));
        if (!whole) return size;
        return size + count_bytes(place.entity.index()) + count_bytes(place.entity.generation());
    }

    /// Writes what was prepared, and returns its end. It cannot fail.
    WEFT_INLINE std::byte* write(std::byte* at, const Catalogue& catalogue, const Place& place) {
        at = put_count(at, std::uint64_t{gap_} << 2U | static_cast<unsigned>(kind_));
        next_place_ += gap_ + 1;
        if (kind_ == RecordKind::departure) return put_count(at, place.died ? 1 : 0);
        if (kind_ == RecordKind::whole)
            at = put_count(put_count(at, place.entity.index()), place.entity.generation());
        if (kind_ != RecordKind::like_last) {
            at = put_count(at, picked_.size());
            for (const Encoded* value : picked_) at = put_count(at, entry_of(*value));
        }
        if (kind_ == RecordKind::update) {
            last_entries_.clear();
            for (const Encoded* value : picked_) last_entries_.push_back(entry_of(*value));
        }
        for (const Encoded* value : picked_) at = put_value(at, catalogue, *value);
        return at;
    }

private:
    static std::uint32_t entry_of(const Encoded& value) {
        return 2U * value.key + (value.absent ? 1U : 0U);
    }
    static bool is_counted(const Catalogue& catalogue, const Encoded& value) {
        return !value.absent && catalogue.fixed_size(value.key) == none;
    }

    static bool may_see(const Catalogue& catalogue, const Place& place, const Encoded& value) {
        return place.owned || !catalogue.type_of(value.key).owner_only;
    }
    WEFT_INLINE static std::byte* put_value(std::byte* at, const Catalogue& catalogue,
                                            const Encoded& value) {
        const Bytes bytes = value.bytes();
        return copy_short_bytes(is_counted(catalogue, value) ? put_count(at, bytes.size()) : at,
                                bytes);
    }

    std::uint32_t next_place_ = 0;
    /// Those of the packet's last update.
    std::vector<std::uint32_t> last_entries_;
    std::vector<const Encoded*> picked_;
    std::uint32_t gap_ = 0;
    RecordKind kind_ = RecordKind::whole;
};

}  // namespace weft::detail::net
