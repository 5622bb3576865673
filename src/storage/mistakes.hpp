#pragma once

// The errors that many operations share, worded in one place.

#include <string>

#include <weft/detail/storage/key.hpp>
#include <weft/detail/storage/storage.hpp>

namespace weft::detail {

/// A call of the user's, for the message if it turns out to be a mistake.
struct Call {
    const Storage& storage;
    const char* operation;
    /// Null if the call is not about one id.
    const Key* key;
    Entity entity;

    /// `get<Health>() on entity 812v3` followed by `rest`.
    [[noreturn]] void fail(ErrorCode code, const std::string& rest) const;
    /// The subject is dead.
    [[noreturn]] void fail_dead() const;
    /// The id, or the target, is dead; `role` says which.
    [[noreturn]] void fail_dead(const char* role, Entity other) const;
    [[noreturn]] void fail_absent() const;
    [[noreturn]] void fail_locked() const;

    void require_unlocked() const {
        if (WEFT_UNLIKELY(storage.locked())) fail_locked();
    }
    /// An error if the resolved key names a type that is only a relation, and no target.
    void require_target() const;
    // These return false in a default world, and are errors in a strict one.
    [[nodiscard]] bool skip_dead() const;
    [[nodiscard]] bool skip_absent() const;
    [[nodiscard]] bool skip_present() const;
    [[nodiscard]] bool skip_dying(Entity dying) const;
};

}  // namespace weft::detail
