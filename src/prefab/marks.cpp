#include "prefab/marks.hpp"

#include <algorithm>

#include "reflect/containers.hpp"
#include "reflect/elements.hpp"
#include "reflect/enums.hpp"
#include "reflect/shape_numbers.hpp"

namespace weft::detail {
namespace {

constexpr std::uint64_t hashed_bit = std::uint64_t{1} << 47U;

std::uint64_t stir(std::uint64_t digest, std::uint64_t more) {
    return mix(mix(digest + 0x9E3779B97F4A7C15U) ^ more);
}
std::uint64_t as_hashed(std::uint64_t digest) { return mix(digest) >> 17U | hashed_bit; }

std::uint64_t digest_of_bytes(const void* bytes, std::size_t size) {
    return as_hashed(stir(size, hash_text({static_cast<const char*>(bytes), size})));
}

std::uint64_t digest_of_integer(Integer integer) {
    const std::uint64_t size = integer.negative ? ~integer.bits : integer.bits;
    const std::uint64_t sign = integer.negative ? 1 : 0;
    return size < hashed_bit / 2 ? size * 2 + sign : as_hashed(stir(sign, size));
}

// By bits alone, so that no mode of rounding has a say. A whole number counts as that integer, and
// all NaNs as one.
std::uint64_t digest_of_double(std::uint64_t bits) {
    const bool negative = bits >> 63U != 0;
    const std::uint64_t exponent = bits >> 52U & 0x7FFU;
    const std::uint64_t fraction = bits & ((std::uint64_t{1} << 52U) - 1);
    if (bits == 0) return 0;
    if (exponent == 0x7FF && fraction != 0) return hashed_bit;
    if (exponent >= 1023 && exponent < 1023 + 45 && fraction << (exponent - 1023 + 12) == 0) {
        const std::uint64_t size = (fraction | std::uint64_t{1} << 52U) >> (1023 + 52 - exponent);
        return digest_of_integer({negative ? 0 - size : size, negative});
    }
    // The sign, the exponent and as much of the fraction as a float has.
    return fraction << 35U == 0 ? hashed_bit | bits >> 29U : as_hashed(stir(2, bits));
}

std::uint64_t digest_of_float(std::uint64_t bits) {
    const std::uint64_t exponent = bits >> 23U & 0xFFU;
    const std::uint64_t wide = exponent == 0 ? 0 : exponent == 0xFF ? 0x7FF : exponent + 896;
    return digest_of_double(bits >> 31U << 63U | wide << 52U | (bits & 0x7FFFFFU) << 29U);
}

class FieldDigest {
public:
    FieldDigest(std::uint32_t field, std::vector<BaseReference>& references,
                std::vector<TiedEntries>* ties)
        : field_(field), references_(references), ties_(ties) {}

    std::uint64_t of(const Shape& shape, const void* value) {
        std::uint64_t digest = 0;
        // As in a file, enumerators and alternatives are known by name.
        if (for_each_enum_name(shape, value,
                               [&](std::string_view name) { digest += mix(hash_text(name)); }))
            return as_hashed(digest);
        if (is_integer(shape.kind) || shape.kind == ShapeKind::boolean)
            return digest_of_integer(load_integer(shape.kind, value));
        if (has_keys(shape)) return of_entries(shape, value);
        if (shape.container != nullptr) {
            for_each_item(shape, value, [&](const ContainerItem& item) {
                const ShapeField& part = shape.container->parts[item.part];
                digest = stir(digest + hash_text(part.name), of(*part.shape, item.value));
            });
            return as_hashed(digest);
        }
        switch (shape.kind) {
            case ShapeKind::f32: return digest_of_float(load_as<std::uint32_t>(value));
            case ShapeKind::f64: return digest_of_double(load_as<std::uint64_t>(value));
            case ShapeKind::entity:
                references_.push_back({field_, load_as<Entity>(value)});
                return 0;
            case ShapeKind::string: {
                const auto& text = *static_cast<const std::string*>(value);
                return digest_of_bytes(text.data(), text.size());
            }
            case ShapeKind::opaque: return digest_of_bytes(value, shape.size);
            case ShapeKind::codec:
                read_stand_in(shape, value,
                              [&](const void* stand_in) { digest = of(*shape.element, stand_in); });
                return digest;
            default:
                for_each_part(shape, value, [&](const Shape& part, const void* inner) {
                    digest = stir(digest, of(part, inner));
                });
                return as_hashed(digest);
        }
    }

private:
    struct DigestedEntry {
        std::uint64_t digest = 0;
        std::size_t position = 0;
        std::vector<BaseReference> references;
        std::vector<TiedEntries> ties;
    };

    // The entries are taken in the order of their digests, in which handles have no say.
    std::uint64_t of_entries(const Shape& shape, const void* value) {
        std::vector<DigestedEntry> entries;
        for_each_item(shape, value, [&](const ContainerItem& item) {
            DigestedEntry& entry = entries.emplace_back();
            FieldDigest inner{field_, entry.references, &entry.ties};
            entry.position = entries.size();
            entry.digest = inner.of(part_shape(shape, 0), item.value);
            if (item.mapped != nullptr)
                entry.digest = stir(entry.digest, inner.of(part_shape(shape, 1), item.mapped));
        });
        std::ranges::sort(entries, {}, [](const DigestedEntry& entry) {
            return std::pair{entry.digest, entry.position};
        });
        std::uint64_t digest = 0;
        std::size_t run = 0;
        for (std::size_t i = 0; i < entries.size(); ++i) {
            digest = stir(digest, entries[i].digest);
            append(entries[i]);
            ++run;
            const std::size_t each = entries[i].references.size();
            if (i + 1 < entries.size() && entries[i + 1].digest == entries[i].digest &&
                entries[i + 1].references.size() == each)
                continue;
            if (ties_ != nullptr && run > 1 && each != 0)
                ties_->push_back({references_.size() - run * each, each, run});
            run = 0;
        }
        return as_hashed(digest);
    }

    void append(const DigestedEntry& entry) {
        for (TiedEntries tie : entry.ties) {
            tie.first += references_.size();
            if (ties_ != nullptr) ties_->push_back(tie);
        }
        references_.insert(references_.end(), entry.references.begin(), entry.references.end());
    }

    std::uint32_t field_;
    std::vector<BaseReference>& references_;
    std::vector<TiedEntries>* ties_;
};

}  // namespace

std::uint64_t mark_of(const MarkedField& field, const void* value,
                      std::vector<BaseReference>& references, std::vector<TiedEntries>* ties) {
    const void* member = byte_offset(value, field.offset);
    FieldDigest digest{static_cast<std::uint32_t>(field.key), references, ties};
    return field.key ^ (field.shape != nullptr ? digest.of(*field.shape, member)
                                               : digest_of_bytes(member, field.size));
}

void sort_ties(std::vector<Entity>& handles, const std::vector<TiedEntries>& ties) {
    std::vector<std::span<const Entity>> entries;
    std::vector<Entity> sorted;
    for (const TiedEntries& tie : ties) {
        entries.clear();
        sorted.clear();
        for (std::size_t i = 0; i < tie.count; ++i)
            entries.emplace_back(&handles[tie.first + i * tie.handles_each], tie.handles_each);
        std::ranges::sort(entries, std::ranges::lexicographical_compare);
        for (const auto entry : entries) sorted.insert(sorted.end(), entry.begin(), entry.end());
        std::ranges::copy(sorted, &handles[tie.first]);
    }
}

}  // namespace weft::detail
