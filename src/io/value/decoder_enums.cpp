// Reads an enum's saved values as the program's enumerators of the same names.

#include "io/value/decoder.hpp"

namespace weft::detail::io {

void Decoder::prepare_enum(Plan& step) const {
    const std::vector<ShapeEnumerator>& saved = step.saved->enumerators;
    const auto is_unchanged = [&](const ShapeEnumerator& old) {
        const ShapeEnumerator* now = current_enumerator(reading_, *step.shape, old.name);
        return now != nullptr && now->bits == old.bits;
    };
    const bool same = step.saved->kind == step.shape->kind &&
                      saved.size() == step.shape->enumerator_count &&
                      std::ranges::all_of(saved, is_unchanged);
    if (!same) step.way = Plan::Way::by_name;
}

void Decoder::report_enumerator(const Plan& plan, std::string_view name) {
    const std::string problem = plan.place + " was saved as " + quote(name) + ", but " +
                                missing_enumerator(reading_, *plan.shape, name);
    if (reading_.is_new(problem)) reading_.unknown(problem);
}

const ShapeEnumerator* Decoder::match_enumerator(Plan& plan, std::uint64_t bits) {
    const auto [known, added] = plan.enumerators.try_emplace(bits);
    if (!added) return known->second;
    reading_.charge(1, bytes_per_entry);
    const auto names =
        std::ranges::equal_range(plan.saved->enumerators, bits, {}, &ShapeEnumerator::bits);
    for (const ShapeEnumerator& old : names) {
        known->second = current_enumerator(reading_, *plan.shape, old.name);
        if (known->second != nullptr) return known->second;
    }
    report_enumerator(plan, names.front().name);
    return nullptr;
}

void Decoder::decode_enum(ByteReader& in, Plan& plan, void* value) {
    const Shape& shape = *plan.shape;
    const SavedShape& saved = *plan.saved;
    if (saved.kind == ShapeKind::string) {
        const auto report = [&](std::string_view name) { report_enumerator(plan, name); };
        if (!read_enum_names(reading_, shape, value, in.text(), report)) ++dropped_;
        return;
    }

    ByteReader again = in;
    char number[8] = {};
    copy_number(number, in.raw(saved.count).data(), static_cast<std::size_t>(saved.count));
    const Integer old = load_integer(saved.kind, number);
    std::optional<std::uint64_t> bits;
    const auto is_listed = [&](std::uint64_t part) {
        return std::ranges::binary_search(saved.enumerators, part, {}, &ShapeEnumerator::bits);
    };
    const bool named = split_enum(saved.kind, old.bits, is_listed, [&](std::uint64_t part) {
        if (const ShapeEnumerator* now = match_enumerator(plan, part))
            bits = bits.value_or(0) | now->bits;
    });
    if (bits) {
        store_integer(shape.kind, value, integer_from_bits(shape.kind, *bits));
    } else if (named) {
        ++dropped_;
    } else {
        decode_number(again, plan, value);
        if (std::string names; append_enum_names(names, shape, value)) {
            reading_.note(plan.place + " was saved as " + to_text(old) +
                          ", which had no name and now means " + quote(names) + ".");
        }
    }
}

}  // namespace weft::detail::io
