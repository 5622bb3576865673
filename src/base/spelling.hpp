#pragma once

// Helps messages about outside text: quotes it safely, and finds what a misspelt name meant.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <weft/entity.hpp>

namespace weft::detail {

/// How many bytes of a name are quoted or compared.
inline constexpr std::size_t max_quoted = 80;

/// Quotes outside text for a message: shortened, and without control characters.
std::string quote(std::string_view text);

/// Appends two hexadecimal digits for each byte.
void append_hex(std::string& out, std::string_view bytes);

/// Reads `812v3`. The handle need not be alive.
std::optional<Entity> parse_handle(std::string_view text);
/// Spells any handle that way, even the wildcard.
std::string handle_text(Entity entity);

/// Whether two names differ only by case, by spaces, or by how their accents are composed.
bool look_alike(std::string_view a, std::string_view b);
/// Equal for names that look alike, and for few others.
std::string look_of(std::string_view name);
/// Whether one name may be a slip for the other: they look alike, or differ by a letter or two.
/// Names that differ only by their digits are taken to be meant.
bool may_be_slip(std::string_view a, std::string_view b);

/// Finds the candidate with the least edit distance to a name, ignoring case. The order in which
/// they are offered does not matter.
class NearestName {
public:
    /// The name must outlive this object.
    explicit NearestName(std::string_view name) : name_(name.substr(0, max_quoted)) {}

    /// A candidate is as near as the nearer of its whole and its part after the last `:` or `/`.
    /// The name itself is passed over.
    void consider(std::string_view candidate);
    /// Empty if there was no candidate.
    [[nodiscard]] const std::string& best() const { return best_; }
    /// Whether best() is near enough to be what was meant.
    [[nodiscard]] bool is_close() const;
    /// A sentence that offers best(), after a space; empty if there was no candidate.
    [[nodiscard]] std::string advice() const;

private:
    std::string_view name_;
    std::string best_;
    std::size_t distance_ = ~std::size_t{0};
};

/// NearestName::advice() for a list.
std::string suggest(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace weft::detail
