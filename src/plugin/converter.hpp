#pragma once

// Turns values of one shape into values of another, by the rules of a load: fields, enumerators and
// alternatives are matched by name, and numbers change their kind if they fit. A load reads bytes
// and belongs to weft::io; this reads values, so that plugins need the core alone.

#include <map>
#include <tuple>

#include <weft/detail/plugin/exports.hpp>

#include "plugin/report.hpp"

namespace weft::detail {

class Converter : Pinned {
public:
    /// It is worked out when its first value arrives, so that shapes that hold themselves are
    /// followed no deeper than the data goes.
    struct Plan {
        struct Part {
            /// Null for an alternative that is gone.
            Plan* plan;
            /// The offsets of a field; for a variant, `to` is the alternative.
            std::size_t from = 0;
            std::size_t to = 0;
        };
        const Shape* from;
        const Shape* to;
        /// `Type.field`, for messages.
        std::string place;
        /// Null until it is ready.
        bool (Converter::*way)(Plan& plan, const void* old, void* made) = nullptr;
        const MigrationRules::Step* migration = nullptr;
        /// One for each field that both have, or each old alternative; or else one in all.
        std::vector<Part> parts{};
    };

    Converter(const MigrationRules& rules, PluginReport& report) : rules_(rules), report_(report) {}

    Plan& plan(const Shape& from, const Shape& to, std::string place);
    /// `made` holds the defaults, which stay in the fields that are new. False after a refusal.
    bool convert(Plan& plan, const void* old, void* made) {
        return (plan.way != nullptr || prepare(plan)) && (this->*plan.way)(plan, old, made);
    }
    /// The name that a type of an earlier build has now.
    [[nodiscard]] std::string_view current_name(std::string_view old) const;

private:
    using Way = decltype(Plan::way);

    [[nodiscard]] std::string_view current_member(const Shape& owner, std::string_view old) const;
    [[nodiscard]] const MigrationRules::Step* find_migration(const Plan& plan) const;
    bool prepare(Plan& plan);
    bool prepare_leaf(Plan& plan);
    bool delegate(Plan& plan, Way way, const Shape& from, const Shape& to);
    bool match_fields(Plan& plan);
    bool match_alternatives(Plan& plan);
    bool refuse_change(const Plan& plan);

    // The ways.
    bool copy(Plan& plan, const void* old, void* made);
    bool migrate(Plan& plan, const void* old, void* made);
    bool from_stand_in(Plan& plan, const void* old, void* made);
    bool to_stand_in(Plan& plan, const void* old, void* made);
    bool from_optional(Plan& plan, const void* old, void* made);
    bool to_choice(Plan& plan, const void* old, void* made);
    bool to_entries(Plan& plan, const void* old, void* made);
    bool to_list(Plan& plan, const void* old, void* made);
    bool to_fields(Plan& plan, const void* old, void* made);
    bool to_enum(Plan& plan, const void* old, void* made);
    bool to_number(Plan& plan, const void* old, void* made);

    const MigrationRules& rules_;
    PluginReport& report_;
    std::map<std::tuple<const Shape*, const Shape*, std::string>, Plan> plans_;
    /// Counts the enumerators and alternatives that had no counterpart.
    std::size_t dropped_ = 0;
};

}  // namespace weft::detail
