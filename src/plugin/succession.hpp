#pragma once

// Decides which type each column has once one library has left and another has come.

#include "plugin/kept_commands.hpp"

namespace weft::detail {

struct Succession {
    /// Refuses unless the coming library's types agree with those of the same
    /// names in the binaries that stay.
    [[nodiscard]] bool check_shared_types() const;
    /// False after a refusal.
    [[nodiscard]] bool plan(std::vector<TypeChange>& changes) const;
    /// The name of a component that stays and has a value that may point into the leaving library.
    [[nodiscard]] std::string_view find_stray_pointer() const;

    State& state;
    const Library& leaving;
    /// The types of the library that comes, and of the binaries that stay.
    std::vector<const TypeInfo*> coming;
    std::vector<const TypeInfo*> staying;
    const CommandChanges& commands;
    Converter& converter;
    PluginReport& report;

private:
    template <class Visit> void for_each_value(Column& column, Visit visit) const;
    [[nodiscard]] bool has_values(Column& column) const;
    [[nodiscard]] bool points_into_library(Column& column) const;
    [[nodiscard]] const TypeInfo* find_successor(const TypeInfo& type) const;
    [[nodiscard]] bool can_store(const Column& column, const TypeInfo& to) const;
    [[nodiscard]] bool decide(TypeChange& change) const;
};

}  // namespace weft::detail
