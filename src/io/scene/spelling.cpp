#include "io/scene/spelling.hpp"

#include <array>

namespace weft::detail::io {
namespace {

constexpr const char* only_by_looks = " only by case, spaces or how an accent is composed";

bool has_hidden_space(std::string_view name) {
    if (name.starts_with(' ') || name.ends_with(' ')) return true;
    // Tabs, no-break spaces, zero-width spaces and byte order marks.
    return std::ranges::any_of(
        std::array{"\t", "\n", "\xC2\xA0", "\xE2\x80\x8B", "\xEF\xBB\xBF"},
        [&](const char* space) { return name.find(space) != std::string_view::npos; });
}

}  // namespace

void NameChecker::note(Json about, const std::string& text) {
    if (notes_left_ == 0) return;
    reading_.note(--notes_left_ != 0 ? "At " + about.place() + ", " + text
                                     : "Further notes on names are left out.");
}

void NameChecker::check_name(Json name, std::uint32_t parent) {
    const std::string_view text = name.string();
    if (text.empty() || text.size() > max_quoted) return;
    if (has_hidden_space(text))
        note(name,
             "the name " + quote(text) +
                 " has a space at one end, or an invisible character. Lookups must repeat it.");
    const auto [entry, added] =
        siblings_.try_emplace(std::to_string(parent) + ' ' + look_of(text), text);
    const std::string_view other = std::exchange(entry->second, text);
    if (!added && other != text && look_alike(other, text)) {
        note(name, quote(text) + " differs from " + quote(other) + only_by_looks +
                       ". They name two entities.");
    }
}

bool NameChecker::check_addition(Json name, std::string_view part) {
    if (comparisons_left_ == 0) return false;
    --comparisons_left_;
    const std::string_view text = name.string();
    if (!may_be_slip(text, part)) return true;
    const std::string remedy = text == part ? "Several children have that name. Give each its own."
                               : look_alike(text, part)
                                   ? std::string{"The names differ"} + only_by_looks +
                                         ". To change that child, copy its name."
                                   : "To change that child, spell its name exactly.";
    note(name, quote(text) + " is added as a new child, beside the prefab's " + quote(part) + ". " +
                   remedy);
    return false;
}

}  // namespace weft::detail::io
