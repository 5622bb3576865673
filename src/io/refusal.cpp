#include "io/refusal.hpp"

namespace weft::detail::io {
namespace {

constexpr std::size_t max_notes = 200;

}  // namespace

void refuse(std::string message) { throw Refusal{std::move(message)}; }

void malformed(std::string_view problem) {
    refuse("the data is malformed: " + std::string{problem} + ". Use another copy.");
}

void check_depth(int depth) {
    if (depth <= max_depth) return;
    refuse("a value is nested more than " + std::to_string(max_depth) +
           " levels deep, which is the limit. Flatten it.");
}

Reading::Reading(const LoadOptions& load_options, Unknown automatic)
    : options(load_options),
      refuses_unknown_((options.unknown == Unknown::automatic ? automatic : options.unknown) ==
                       Unknown::refuse) {}

void Reading::afford(std::uint64_t count, std::uint64_t size) const {
    if (size != 0 && count > (options.limits.max_memory - memory_) / size) {
        refuse("it needs more than the limit of " + std::to_string(options.limits.max_memory) +
               " bytes of memory. If the data is sound, raise Limits::max_memory.");
    }
}

void Reading::charge(std::uint64_t count, std::uint64_t size) {
    afford(count, size);
    memory_ += count * size;
}

void Reading::expect_entities(std::uint64_t count) const {
    if (count > options.limits.max_entities - entities_) {
        refuse("it holds more than the limit of " + std::to_string(options.limits.max_entities) +
               " entities. If the data is sound, raise Limits::max_entities.");
    }
}

void Reading::charge_entities(std::uint64_t count) {
    expect_entities(count);
    entities_ += count;
    charge(count, bytes_per_entity);
}

void Reading::note(std::string text) {
    if (noted_.size() > max_notes || !noted_.insert(text).second) return;
    result_.add_note(noted_.size() > max_notes ? "Further notes are left out." : std::move(text));
}

void Reading::unknown(const std::string& text, const std::string& advice) {
    if (refuses_unknown_) {
        refuse(text + "." + advice +
               " Add an alias or a migration, or load with Unknown::report to drop it.");
    }
    note(text + "; it was left out." + advice);
}

bool Reading::is_new(const std::string& problem) {
    return noted_.size() <= max_notes && problems_.insert(problem).second;
}

std::string Reading::alias_advice(std::string_view saved) const {
    const auto field_in = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
    std::string advice;
    const auto consider = [&](const char* what, std::string_view given) {
        if (given != saved && (field_in(given) == field_in(saved) || may_be_slip(given, saved)))
            advice = " (the " + std::string{what} + " for " + quote(given) +
                     " would apply if it were for " + quote(saved) + ")";
    };
    for (const Alias& alias : options.aliases) {
        if (alias.saved == saved)
            return " (check the alias from " + quote(saved) + " to " + quote(alias.current) + ")";
        consider("alias", alias.saved);
    }
    for (const Migration& migration : options.migrations)
        consider("migration", migration.saved_name);
    return advice;
}

std::string Reading::unknown_type(std::string_view saved) const {
    const std::string name = quote(current_type(saved));
    const std::string advice = alias_advice(saved);
    return "component " + name + " is not known to this world" +
           (advice.empty() ? " (call world.component<" + name.substr(1, name.size() - 2) +
                                 ">() before loading)"
                           : advice);
}

std::string_view Reading::current_type(std::string_view saved) const {
    for (const Alias& alias : options.aliases) {
        if (alias.saved == saved) return alias.current;
    }
    for (const Migration& migration : options.migrations) {
        if (migration.saved_name == saved) return migration.to->name;
    }
    return saved;
}

std::string_view Reading::current_field(std::string_view type, std::string_view saved) const {
    for (const Alias& alias : options.aliases) {
        const std::string_view old = alias.saved;
        if (old.size() == type.size() + 1 + saved.size() && old.starts_with(type) &&
            old[type.size()] == '.' && old.ends_with(saved)) {
            const std::string_view current = alias.current;
            return current.substr(current.rfind('.') + 1);
        }
    }
    return saved;
}

}  // namespace weft::detail::io
