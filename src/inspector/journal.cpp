#include "inspector/journal.hpp"

namespace weft::detail::inspector {

// After a restore, the handles in an entry may mean other entities.
void Journal::forget_if_restored() {
    if (std::exchange(restores_, WorldView{world}.restores()) == WorldView{world}.restores())
        return;
    undo_.clear();
    redo_.clear();
    handles_ = {};
}

bool Journal::record(Recording& recording, std::deque<Memento>& to,
                     const std::function<void()>& edit) {
    const auto keep = [&] {
        Memento memento = recording.finish();
        if (memento.empty()) return false;
        to.push_back(std::move(memento));
        if (to.size() > kept) to.pop_front();
        return true;
    };
    try {
        edit();
    } catch (const Error& error) {
        // One that a listener lets out follows a complete change.
        if (keep() || recording.gave_up()) throw;
        refuse(error.what());
    } catch (...) {
        keep();
        throw;
    }
    return keep();
}

void Journal::perform(Recording& recording, const std::function<void()>& edit) {
    forget_if_restored();
    if (record(recording, undo_, edit) || recording.gave_up()) redo_.clear();
}

bool Journal::may_perform(const Recording& recording, bool removes, Json request, Writer& out) {
    if (flag_member(request, "force")) return true;
    if (recording.gave_up()) {
        out.text("confirm", "This touches more than " + std::to_string(Recording::max_holdings) +
                                " entities, components and pairs, so it cannot be undone.");
    } else if (removes && !recording.uncopied().empty()) {
        out.text("confirm", shortened(recording.uncopied(), 200) +
                                " cannot be copied, so Undo will not bring it back.");
    } else {
        return true;
    }
    return false;
}

void Journal::step(std::deque<Memento>& from, std::deque<Memento>& to, const char* verb,
                   Writer& out) {
    forget_if_restored();
    if (from.empty()) refuse(std::string{"There is nothing to be "} + verb + ".");
    const Memento memento = std::move(from.back());
    from.pop_back();
    Recording opposite{world, memento.label, memento.prefab};
    try {
        const auto edit = [&] { put_back(world, memento, handles_, opposite); };
        if (!record(opposite, to, edit) && !opposite.gave_up())
            refuse("the program has since destroyed it, or changed it back.");
    } catch (const io::Refusal& refusal) {
        refuse(quote(memento.label) + " cannot be " + verb + ": " + refusal.message);
    }
    out.label("label", memento.label);
    std::set<Entity> back;
    for (const auto& [entity, traits] : memento.gone) back.insert(handles_(entity));
    for (const Entity entity : back) {
        if (!world.alive(entity) || back.contains(world.parent(entity))) continue;
        out.handle("entity", entity);
        break;
    }
}

void Journal::write_status(Writer& out) {
    forget_if_restored();
    if (!undo_.empty()) out.label("undo", undo_.back().label);
    if (!redo_.empty()) out.label("redo", redo_.back().label);
}

}  // namespace weft::detail::inspector
