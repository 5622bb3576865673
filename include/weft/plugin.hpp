#pragma once

// Game code in a shared library, which can be replaced while the game runs.

#include <cstdint>
#include <string>

#include <weft/detail/plugin/exports.hpp>

#if WEFT_PLUGINS

namespace weft {

/// What WEFT_PLUGIN exports, under the symbol `weft_plugin`. Its members are the library's own.
struct PluginModule {
    /// \cond
    std::uint64_t abi;
    const char* name;
    detail::Binary* binary;
    const detail::TypeInfo* probe;
    Result (*apply)(World& world, Schedule& schedule);
    void (*list_rules)(detail::MigrationRules& rules);
    /// \endcond
};

/// The name to give `dlsym` or `GetProcAddress` for the address of a library's PluginModule.
inline constexpr const char* plugin_symbol = "weft_plugin";

/// A shared library whose types, systems and listeners are in a world, and can be replaced.
///
/// Its calls are errors during a step, a loop or a listener. They invalidate references to values.
/// Each Result's notes say what was converted or lost. The schedule must stay where it is.
class Plugin {
public:
    /// With no library yet.
    Plugin(World& world, Schedule& schedule) : Plugin(world, schedule, detail::this_binary) {}
    /// As load(), but a failure is an error.
    Plugin(World& world, Schedule& schedule, std::string path) : Plugin(world, schedule) {
        load_or_fail(std::move(path));
    }
    /// Takes over the other's library.
    Plugin(Plugin&& other) noexcept : loaded_(std::exchange(other.loaded_, nullptr)) {}
    /// Unloads its own library, and takes over the other's.
    Plugin& operator=(Plugin&& other) noexcept;
    /// Unloads the library. The world and the schedule may have been destroyed.
    ~Plugin();

    /// Loads a private copy of the file, which can so be rebuilt, and applies its module in place
    /// of the one that is running.
    ///
    /// Values are migrated to the new types wherever they are: on entities and pairs, in resources,
    /// events and commands, and in snapshots and histories. If the file is incomplete or cannot be
    /// loaded, a value does not fit, or the module fails, the world is as it was and the old code
    /// keeps running. Takes time in proportion to the world and its snapshots.
    Result load(std::string path);
    /// Loads path() again, whether or not it has changed.
    Result reload();
    /// Removes the library's code from the world, and closes it. Described values stay as data
    /// until a later load takes them up. Does nothing if there is no library.
    Result unload();

    /// Whether a library is loaded.
    [[nodiscard]] bool loaded() const;
    /// Whether the file is there, and is not the one that was last tried. Cheap enough for each
    /// frame: it reads the file's size and time.
    [[nodiscard]] bool changed() const;
    /// The file of the running code; or, if there is none, the one that was last tried.
    [[nodiscard]] const std::string& path() const;

private:
    struct Loaded;
    Plugin(World& world, Schedule& schedule, detail::Binary& host);
    void load_or_fail(std::string path);
    [[nodiscard]] Loaded& own() const;
    Loaded* loaded_;
};

namespace detail {
Result attach(World& world, Schedule& schedule, const PluginModule& module, Binary& host);
Result detach(World& world, const PluginModule& module, Binary& host);
}  // namespace detail

/// For a host with a loader of its own: call it after opening a library, to migrate the values that
/// were kept as data and apply the module. If it fails, the world is as it was.
inline Result attach_plugin(World& world, Schedule& schedule, const PluginModule& module) {
    return detail::attach(world, schedule, module, detail::this_binary);
}
/// Call it before closing the library. It does to the world what Plugin::unload() does.
inline Result detach_plugin(World& world, const PluginModule& module) {
    return detail::detach(world, module, detail::this_binary);
}

}  // namespace weft

/// Exports a library's module. Write it once, at global scope.
///
/// `setup` names a function that takes `(weft::World&, weft::Schedule&)` and returns nothing or a
/// weft::Result; or a weft::Module. A second argument names a weft::LoadOptions, with the aliases
/// and migrations for the values of earlier builds.
#define WEFT_PLUGIN(...) \
    WEFT_PLUGIN_EXPAND(WEFT_PLUGIN_DEFINE(__VA_ARGS__, ::weft::detail::no_rules, ))
/// \cond
#define WEFT_PLUGIN_EXPAND(text) text
#define WEFT_PLUGIN_DEFINE(setup, options, ...)                                        \
    extern "C" WEFT_PLUGIN_EXPORT constinit const ::weft::PluginModule weft_plugin {   \
        ::weft::detail::plugin_abi, __FILE__ " " #setup, &::weft::detail::this_binary, \
            &::weft::detail::type_info<::weft::detail::PluginProbe>,                   \
            ::weft::detail::apply_plugin<setup>, ::weft::detail::list_rules<options>   \
    }
/// \endcond

#endif
