#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include <weft/detail/base/config.hpp>

namespace weft {

/// The kind of mistake that an Error reports. Later releases may add to the end of the list.
enum class ErrorCode {
    dead_entity = 1,   ///< The handle is null, or its entity has died.
    absent,            ///< The component, pair or resource is not there.
    present,           ///< The component or pair is already there.
    invalid_id,        ///< The id does not suit the call: a wildcard, or a tag given a value.
    index_in_use,      ///< spawn_at() named an index that is taken or retired.
    out_of_indexes,    ///< No index is left in the id range.
    out_of_memory,     ///< The allocator returned null.
    cycle,             ///< The link would make an entity its own ancestor.
    being_destroyed,   ///< The entity is in the middle of its destruction.
    locked,            ///< The call is not allowed inside this loop, listener or system.
    name_conflict,     ///< The name is taken.
    unsupported,       ///< The type lacks what the call needs, such as a copy constructor.
    invalid_argument,  ///< Some other argument makes no sense.
    corrupt,           ///< validate() found a broken invariant.
    schedule,          ///< The systems cannot be run as described.
    system_failed,     ///< A system threw an exception.
};

/// A mistake in the calling program, or a lack of memory.
///
/// A call on one entity that reports one has changed nothing. A batch, Commands::apply() and
/// Schedule::step() keep what they had finished. One that a listener lets out follows a complete
/// change.
class WEFT_VISIBLE Error : public std::exception {
public:
    /// An error of this kind, with this message.
    Error(ErrorCode code, std::string message);
    /// Names the operation, the entity, the component and the remedy.
    [[nodiscard]] const char* what() const noexcept override;
    /// The kind of mistake.
    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

private:
    ErrorCode code_;
    std::string message_;
};

/// The outcome of reading or writing outside data, which can fail in a correct program.
class [[nodiscard]] Result {
public:
    /// Success.
    Result() = default;
    /// A failure, with its reason.
    static Result failure(std::string message) {
        Result result;
        result.ok_ = false;
        result.message_ = std::move(message);
        return result;
    }

    /// Whether the operation succeeded.
    explicit operator bool() const { return ok_; }
    /// Why it failed; empty after a success.
    [[nodiscard]] const std::string& message() const { return message_; }
    /// What the caller should know even after a success, such as data that was left out.
    [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
    /// Appends to notes().
    void add_note(std::string note);

private:
    bool ok_ = true;
    std::string message_;
    std::vector<std::string> notes_;
};

namespace detail {

/// How one world reports mistakes.
struct ErrorPolicy {
    void (*handler)(const Error&) = nullptr;
    /// False if the code that made the world was compiled without exceptions.
    bool throws = true;
};

/// Calls the handler, then throws Error; or prints the message and aborts.
[[noreturn]] void fail(const ErrorPolicy& policy, ErrorCode code, std::string message);

}  // namespace detail
}  // namespace weft
