#pragma once

#include <deque>
#include <functional>

#include "inspector/memento.hpp"

namespace weft::detail::inspector {

/// Carries out the page's edits, and keeps the latest to undo and redo.
class Journal {
public:
    explicit Journal(World& edited) : world(edited), restores_(WorldView{edited}.restores()) {}

    /// Runs an edit of what the recording watches. An Error that has changed nothing is a refusal.
    void perform(Recording& recording, const std::function<void()>& edit);
    /// Whether to go on with an edit that `removes` what the recording watches, or only changes it.
    /// If it could not be undone, and the request has no `force`, the reply asks instead.
    static bool may_perform(const Recording& recording, bool removes, Json request, Writer& out);

    /// These reply with `entity`, if one came back. An entry that no longer applies is dropped.
    void undo(Writer& out) { step(undo_, redo_, "undone", out); }
    void redo(Writer& out) { step(redo_, undo_, "redone", out); }
    /// The labels of what they would do.
    void write_status(Writer& out);

    World& world;

private:
    static constexpr std::size_t kept = 100;

    void step(std::deque<Memento>& from, std::deque<Memento>& to, const char* verb, Writer& out);
    /// Returns whether anything was added to `to`.
    bool record(Recording& recording, std::deque<Memento>& to, const std::function<void()>& edit);
    void forget_if_restored();

    std::deque<Memento> undo_;
    std::deque<Memento> redo_;
    NewHandles handles_;
    std::uint64_t restores_;
};

}  // namespace weft::detail::inspector
