#include <weft/plugin.hpp>

#if WEFT_PLUGINS

#include <optional>

#include "base/atomic.hpp"
#include "plugin/checkpoint.hpp"
#include "plugin/frame_changes.hpp"
#include "plugin/handover.hpp"
#include "plugin/library_code.hpp"
#include "plugin/links.hpp"
#include "plugin/retyping.hpp"
#include "plugin/succession.hpp"

namespace weft::detail {
namespace {

Library library_of(Binary* binary) { return binary != nullptr ? Library{*binary} : Library{}; }

// A timeline that came from another world may know a type by another binary's description.
void use_own_types(const State& state, Timeline& timeline) {
    for (EventQueue* queue : timeline.queues) {
        if (const Column* column = state.registry.find(*queue->type)) queue->type = column->type;
    }
}

class HandoverRun : Pinned {
public:
    HandoverRun(State& state, const Handover& handover, PluginReport& report)
        : state_(state),
          given_(handover),
          report_(report),
          leaving_(library_of(handover.leaving)),
          coming_(library_of(handover.coming)) {}

    bool run() {
        if (given_.module != nullptr) given_.module->list_rules(rules_);
        report_.refuses_losses = rules_.refuses_losses;
        if (given_.coming != nullptr) link_library(state_, *given_.coming);
        if (given_.leaving != nullptr) settle_commands(state_, leaving_, report_);
        if (!change_types()) return false;
        // The old values are gone by now, and their destructors may have used the old types.
        forget_type_keys(state_, leaving_, changes_);
        drop_remains(state_, leaving_, changes_, report_);
        for (Archive* archive : archives_of(state_)) rematch_readers(state_, *archive);
        mind_stray_pointer();
        if (given_.leaving != nullptr) unlink_library(state_, *given_.leaving);
        PluginReport{}.attempt("", [&] { return declare_types(), true; });
        return true;
    }

private:
    [[nodiscard]] std::vector<const TypeInfo*> staying_types() const {
        std::vector<Binary*> binaries{state_.registry.home->binary, &this_binary, given_.host};
        for (const LibraryLink* link = state_.registry.libraries; link != nullptr;
             link = link->next_of_world)
            binaries.push_back(link->library);
        for (const Column* column : state_.registry.columns) {
            if (column->role == Role::type) binaries.push_back(binary_of(*column->type));
        }
        state_.types.erase_if([&](const TypeKey* key, void* value) {
            if (std::ranges::count(state_.recipes, value) == 0 &&
                static_cast<Column*>(value)->role == Role::type)
                binaries.push_back(binary_of(*reinterpret_cast<const TypeInfo*>(key)));
            return false;
        });
        std::ranges::sort(binaries, std::less{});
        binaries.erase(std::unique(binaries.begin(), binaries.end()), binaries.end());
        std::vector<const TypeInfo*> types;
        // The program's own come first, as they never leave.
        for (const bool may_leave : {false, true}) {
            for (Binary* binary : binaries) {
                if (binary == nullptr || binary == given_.leaving || binary == given_.coming ||
                    may_leave != (state_.registry.link_to(*binary) != nullptr))
                    continue;
                const std::vector<const TypeInfo*> own = Library{*binary}.types();
                types.insert(types.end(), own.begin(), own.end());
            }
        }
        return types;
    }

    bool plan(const CommandChanges& commands) {
        use_own_types(state_, state_.timeline);
        for (const Archive* archive : archives_of(state_)) {
            for (Frame* frame : archive->frames) use_own_types(state_, frame->timeline);
        }
        const Succession succession{state_,   leaving_,   coming_.types(), staying_types(),
                                    commands, converter_, report_};
        if ((given_.module != nullptr && !succession.check_shared_types()) ||
            !succession.plan(changes_))
            return false;
        if (is_in_use(state_) && std::ranges::any_of(changes_, [](const TypeChange& change) {
                return change.fate != TypeChange::Fate::kept;
            })) {
            return report_.refuse(
                "Values would have to be converted inside a loop, a listener or a step. Close "
                "libraries, and call component<T>() in a new one, between steps.");
        }
        if (given_.leaving != nullptr) stray_ = succession.find_stray_pointer();
        return true;
    }

    bool stage_the_rest(CommandChanges& commands, std::list<FrameChanges>& frames) {
        const StructureLock lock{state_};
        for (Archive* archive : archives_of(state_)) {
            if (!frames.emplace_back(*archive, changes_).stage())
                return report_.explain(" That value is in a snapshot or a history.");
        }
        return commands.stage(changes_) || report_.explain(" That value is in a pending command.");
    }

    // A type that a world has not declared is found by its name, which is slow.
    void declare_types() {
        for (const TypeChange& change : changes_) {
            if (!change.column->type->parked) state_.registry.declare(*change.column->type);
        }
    }

    bool apply_module(bool must_plan) {
        Scheduler& scheduler = Internals::scheduler(*given_.schedule);
        {
            const SystemSwap::Adding adding{scheduler, *given_.module};
            state_.registry.in_plugin = true;
            const Finally done{[&] { state_.registry.in_plugin = false; }};
            const Result result = given_.module->apply(scheduler.world, *given_.schedule);
            if (!result) return report_.refuse("Its module failed: " + result.message());
            for (const std::string& note : result.notes()) report_.note(note);
        }
        const std::string problem = must_plan ? try_plan(scheduler) : "";
        return problem.empty() || report_.refuse(problem);
    }

    // Only the restore needs the world's memory, and the old values go back with or without it.
    void take_back(Retyping& values, std::optional<Checkpoint>& checkpoint) noexcept {
        SuspendedCode{state_, coming_}.finish();
        if (checkpoint) {
            values.uninstall();
            const bool restored = report_.attempt("", [&] { return checkpoint->restore(), true; });
            if (!restored) report_.explain(" What it did to entities could not be undone.");
            values.reconcile_old();
        }
        values.exchange_old();
        forget_type_keys(state_, coming_, changes_);
        report_.attempt("", [&] { return declare_types(), true; });
    }

    bool change_types() {
        CommandChanges commands{state_, leaving_};
        if (!plan(commands)) return false;
        Retyping values{state_, changes_, report_};
        std::list<FrameChanges> frames;
        // A module may destroy snapshots and buffers, so if there is one they are staged after it.
        const bool has_module = given_.module != nullptr;
        if (!values.stage() || (!has_module && !stage_the_rest(commands, frames))) return false;
        const bool must_plan = has_module && given_.leaving != nullptr &&
                               try_plan(Internals::scheduler(*given_.schedule)).empty();
        if (is_stepping(state_, leaving_)) return report_.refuse("Its systems are in a step.");
        SuspendedCode code{state_, leaving_};
        code.park_filters();

        values.exchange_old();
        forget_type_keys(state_, leaving_, changes_);
        std::optional<Checkpoint> checkpoint;
        const bool fine = report_.attempt("", [&] {
            if (has_module) checkpoint.emplace(state_, changes_);
            values.install();
            if (!has_module) return true;
            declare_types();
            return report_.attempt("Its module failed: ", [&] {
                return apply_module(must_plan);
            }) && stage_the_rest(commands, frames);
        });
        if (!fine) {
            frames.clear();
            take_back(values, checkpoint);
            return false;
        }
        for (FrameChanges& archive : frames) archive.commit();
        commands.commit();
        if (!changes_.empty()) ++state_.registry.retypings;
        if (has_module) code.drop_parked_filters();
        code.finish();
        return true;
    }

    void mind_stray_pointer() {
        if (stray_.empty()) return;
        const std::string problem =
            "A " + stray_ + " may point into the old library's code or data";
        if (given_.can_keep_mapped) keep_mapped(*given_.leaving);
        report_.warn(problem + (given_.can_keep_mapped ? ", so that stays in memory." : "."));
    }

    State& state_;
    const Handover& given_;
    PluginReport& report_;
    const Library leaving_;
    const Library coming_;
    MigrationRules rules_;
    Converter converter_{rules_, report_};
    std::vector<TypeChange> changes_;
    std::string stray_;
};

}  // namespace

bool hand_over(State& state, const Handover& handover, PluginReport& report) {
    const bool was_bound = state.timeline.bound;
    const bool was_linked =
        handover.coming != nullptr && state.registry.link_to(*handover.coming) != nullptr;
    const bool done =
        report.attempt("", [&] { return HandoverRun{state, handover, report}.run(); });
    PluginReport unheard;
    if (!done && handover.coming != nullptr && !was_linked) {
        // The old library takes up any type that the new one was the first to use.
        const Handover back{
            .leaving = handover.coming, .coming = handover.leaving, .host = handover.host};
        if (handover.module == nullptr) {
            unlink_library(state, *handover.coming);
        } else if (!hand_over(state, back, unheard)) {
            keep_mapped(*handover.coming);
        }
    }
    // The caller may be in the middle of opening a queue.
    if (was_bound) unheard.attempt("", [&] { return bind_timeline(state), true; });
    return done;
}

bool is_in_use(const State& state) {
    return atomic_read(state.busy) != 0 || atomic_read(state.loops) != 0 ||
           state.registry.in_plugin || state.applying != nullptr ||
           std::ranges::any_of(schedulers_of(state), &Scheduler::stepping);
}

}  // namespace weft::detail

#endif
