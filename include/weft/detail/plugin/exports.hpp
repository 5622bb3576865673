#pragma once

// What WEFT_PLUGIN puts in a library.

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <weft/module.hpp>
#include <weft/schedule.hpp>

#if defined(_WIN32)
#define WEFT_PLUGIN_EXPORT __declspec(dllexport)
#else
#define WEFT_PLUGIN_EXPORT WEFT_VISIBLE
#endif

namespace weft::detail {

/// A library's LoadOptions, in a form that needs no header of weft::io. It points into them.
struct MigrationRules {
    struct Rename {
        std::string_view saved;
        std::string_view current;
    };
    struct Step {
        std::string_view saved_name;
        const Shape* from;
        const Shape* to;
        void (*convert)(const void* context, const void* old_value, void* new_value);
        const void* context;
    };

    template <class Options> void add(const Options& options) {
        for (const auto& alias : options.aliases) renames.push_back({alias.saved, alias.current});
        for (const auto& step : options.migrations) {
            const auto convert = [](const void* context, const void* old_value, void* new_value) {
                static_cast<decltype(&step)>(context)->convert(old_value, new_value);
            };
            steps.push_back({step.saved_name, step.from, step.to, convert, &step});
        }
        refuses_losses = options.unknown == decltype(options.unknown)::refuse;
    }

    std::vector<Rename> renames;
    std::vector<Step> steps;
    bool refuses_losses = false;
};

inline constexpr bool no_rules = true;
template <auto& Options> void list_rules([[maybe_unused]] MigrationRules& rules) {
    if constexpr (requires { Options.migrations; }) {
        rules.add(Options);
    } else {
        static_assert(std::is_same_v<decltype(Options), const bool&>,
                      "weft: the second argument of WEFT_PLUGIN must name a weft::LoadOptions.");
    }
}

template <auto& Setup> Result apply_plugin(World& world, [[maybe_unused]] Schedule& schedule) {
    using Given = decltype(Setup);
    if constexpr (std::is_same_v<std::remove_cvref_t<Given>, Module>) {
        world.apply(Setup);
    } else if constexpr (std::is_invocable_r_v<Result, Given, World&, Schedule&>) {
        return Setup(world, schedule);
    } else if constexpr (std::is_invocable_v<Given, World&, Schedule&>) {
        Setup(world, schedule);
    } else {
        static_assert(never<Given>,
                      "weft: WEFT_PLUGIN needs a function that takes (weft::World&, "
                      "weft::Schedule&), or a weft::Module.");
    }
    return {};
}

/// Differs between most builds that cannot share a world.
inline constexpr std::uint64_t plugin_abi = [] {
    std::uint64_t hash = hash_text("weft 0.1");
    for (const std::size_t size :
         {sizeof(Storage), sizeof(Column), sizeof(TypeInfo), sizeof(Shape), sizeof(QuerySpec),
          sizeof(Body), sizeof(CommandKind), sizeof(Result), sizeof(MigrationRules)})
        hash = mix(hash + size);
    return hash;
}();

/// Only plugins have its TypeInfo, so where that lies shows whose templates a plugin is using.
struct PluginProbe {};

}  // namespace weft::detail
