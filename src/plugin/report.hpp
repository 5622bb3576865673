#pragma once

#include <algorithm>

#include <weft/error.hpp>

namespace weft::detail {

/// What a change of plugins has to tell its caller.
class PluginReport {
public:
    /// Each note is kept once.
    void note(std::string text) {
        if (std::find(notes_.begin(), notes_.end(), text) == notes_.end())
            notes_.push_back(std::move(text));
    }
    /// Keeps the first reason, and returns false.
    bool refuse(std::string reason) {
        if (!std::exchange(failed_, true)) reason_ = std::move(reason);
        return false;
    }
    /// A note, or a refusal if the plugin has asked for that.
    bool lose(std::string text) {
        if (refuses_losses) return refuse(text + " Its LoadOptions say to refuse that.");
        warn(std::move(text));
        return true;
    }
    /// A note that is worth printing when there is no caller to take it.
    void warn(std::string text) {
        if (std::find(notes_.begin(), notes_.end(), text) != notes_.end()) return;
        warnings_.push_back(text);
        notes_.push_back(std::move(text));
    }
    /// Adds to the reason, and returns false.
    bool explain(const char* more) {
        reason_ += more;
        return false;
    }
    /// Runs `bool step()`, and takes an exception for a refusal.
    template <class Step> bool attempt(const char* prefix, Step step) {
#if WEFT_EXCEPTIONS
        try {
            return step();
        } catch (const std::exception& error) {
            return refuse(std::string{prefix} + error.what());
        } catch (...) {
            return refuse(std::string{prefix} +
                          "An exception that is no std::exception was thrown.");
        }
#else
        static_cast<void>(prefix);
        return step();
#endif
    }

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }
    /// `prefix` goes before the reason for a failure.
    [[nodiscard]] Result result(const std::string& prefix) const {
        if (failed_) return Result::failure(prefix + reason_);
        Result made;
        for (const std::string& text : notes_) made.add_note(text);
        return made;
    }

    bool refuses_losses = false;

private:
    bool failed_ = false;
    std::string reason_;
    std::vector<std::string> notes_;
    std::vector<std::string> warnings_;
};

}  // namespace weft::detail
