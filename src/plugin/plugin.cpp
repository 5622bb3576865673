#include <weft/plugin.hpp>

#if WEFT_PLUGINS

#include <memory>

#include "plugin/handover.hpp"
#include "plugin/library.hpp"
#include "plugin/library_file.hpp"
#include "plugin/links.hpp"
#include "plugin/world_parts.hpp"

namespace weft {
namespace detail {
namespace {

void require_between_steps(const State& state, const char* operation) {
    state.require_contents();
    if (!is_in_use(state) && std::ranges::none_of(buffers_of(state), &CommandBuffer::applying))
        return;
    state.fail(ErrorCode::locked,
               std::string{operation} +
                   "() was called inside a step, a loop, a listener, a command or a module, whose "
                   "code and values it would replace. Call it between steps.");
}

void require_schedule_of(const State& state, const Schedule& schedule) {
    const Scheduler& scheduler = Internals::scheduler(schedule);
    if (&scheduler.state == &state) return require_unmoved(scheduler.world, state);
    state.fail(ErrorCode::invalid_argument,
               "A plugin was given a schedule of another world. Give it one of its own world.");
}

bool admit_module(const PluginModule& module, PluginReport& report) {
    if (module.abi != plugin_abi) {
        return report.refuse(
            "It was built with another version of Weft or of the standard library. Rebuild it as "
            "the host was built.");
    }
    if (!Library{*module.binary}.holds(module.probe)) {
        return report.refuse(
            "It is using the types of another library that is still in memory. Compile plugins "
            "with -fvisibility=hidden and, under GCC, -fno-gnu-unique.");
    }
    begin_library(*module.binary);
    return true;
}

/// An open library. Other worlds may have met it, such as a clone, and it leaves them as it closes.
struct OpenPlugin : Pinned {
    ~OpenPlugin() {
        if (module != nullptr) leave_worlds(*module->binary, host);
    }
    LibraryFile file;
    const PluginModule* module = nullptr;
    Binary* host = nullptr;
};

}  // namespace

Result attach(World& world, Schedule& schedule, const PluginModule& module, Binary& host) {
    State& state = state_of(Internals::storage(world));
    require_between_steps(state, "attach_plugin");
    require_schedule_of(state, schedule);
    PluginReport report;
    if (admit_module(module, report)) {
        if (std::exchange(module.binary->detached, false)) {
            report.note(
                "The library has stayed in memory since detach_plugin(), so this is the same code. "
                "To load a new build, open a copy of it under a new name.");
        }
        hand_over(state, {nullptr, module.binary, &module, &schedule, &host}, report);
    }
    return report.result("The plugin was not attached. ");
}

Result detach(World& world, const PluginModule& module, Binary& host) {
    State& state = state_of(Internals::storage(world));
    require_between_steps(state, "detach_plugin");
    PluginReport report;
    if (module.abi == plugin_abi)
        module.binary->detached =
            hand_over(state, {.leaving = module.binary, .host = &host}, report);
    return report.result("The plugin was not detached, so do not close it. ");
}

}  // namespace detail

struct Plugin::Loaded {
    detail::State& state(const char* operation) const {
        if (world.storage() == nullptr) detail::fail_world_gone("Plugin");
        detail::require_between_steps(state_of(*world.storage()), operation);
        return state_of(*world.storage());
    }
    [[nodiscard]] detail::Binary* binary() const { return open ? open->module->binary : nullptr; }

    bool replace(detail::State& state, const std::string& file, detail::PluginReport& report) {
        const detail::FileStamp stamp{file};
        if (!open) path = file;
        if (file == path) tried = stamp;
        auto next = std::make_unique<detail::OpenPlugin>();
        if (const std::string problem = next->file.open(file, stamp); !problem.empty())
            return report.refuse("The file cannot be loaded: " + problem + '.');
        const auto* module = static_cast<const PluginModule*>(next->file.find(plugin_symbol));
        if (module == nullptr) return report.refuse("It exports no module. Add WEFT_PLUGIN to it.");
        if (!detail::admit_module(*module, report)) return false;
        next->module = module;
        next->host = host;
        std::string name = file;
        if (!hand_over(state, {binary(), module->binary, module, schedule, host}, report))
            return false;
        path.swap(name);
        tried = stamp;
        open.swap(next);
        return true;
    }

    detail::WeakWorld world;
    Schedule* schedule;
    const detail::Scheduler* scheduler;
    detail::Binary* host;
    std::string path{};
    detail::FileStamp tried{};
    std::unique_ptr<detail::OpenPlugin> open{};
};

Plugin::Plugin(World& world, Schedule& schedule, detail::Binary& host) {
    detail::State& state = state_of(detail::Internals::storage(world));
    detail::require_schedule_of(state, schedule);
    loaded_ = new Loaded{detail::WeakWorld{&state}, &schedule,
                         &detail::Internals::scheduler(schedule), &host};
}

Plugin& Plugin::operator=(Plugin&& other) noexcept {
    Plugin taken{std::move(other)};
    std::swap(loaded_, taken.loaded_);
    return *this;
}

Plugin::~Plugin() { delete loaded_; }

Plugin::Loaded& Plugin::own() const {
    if (loaded_ == nullptr) detail::fail_world_gone("Plugin");
    return *loaded_;
}

Result Plugin::load(std::string path) {
    Loaded& self = own();
    detail::State& state = self.state("Plugin::load");
    if (std::ranges::count(schedulers_of(state), self.scheduler) == 0) {
        state.fail(ErrorCode::invalid_argument,
                   "A Plugin was loaded after its Schedule was destroyed. Make a new Plugin.");
    }
    detail::require_schedule_of(state, *self.schedule);
    detail::PluginReport report;
    report.attempt("", [&] { return self.replace(state, path, report); });
    return report.result("The plugin \"" + path + "\" was not loaded. ");
}

void Plugin::load_or_fail(std::string path) {
    const Result result = load(std::move(path));
    if (!result) loaded_->world.storage()->fail(ErrorCode::invalid_argument, result.message());
}

Result Plugin::reload() { return load(own().path); }

Result Plugin::unload() {
    Loaded& self = own();
    detail::PluginReport report;
    if (self.open && (self.world.storage() == nullptr ||
                      hand_over(self.state("Plugin::unload"),
                                {.leaving = self.binary(), .host = self.host}, report)))
        self.open.reset();
    return report.result("The plugin \"" + self.path + "\" was not unloaded. ");
}

bool Plugin::loaded() const { return loaded_ != nullptr && loaded_->open; }

bool Plugin::changed() const {
    const detail::FileStamp now{own().path};
    return now.exists && now != loaded_->tried;
}

const std::string& Plugin::path() const { return own().path; }

}  // namespace weft

#endif
