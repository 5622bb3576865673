#pragma once

// A join as its header sees it: a handle to shared terms, and a walk over solutions.

#include <span>
#include <string>
#include <string_view>

#include <weft/detail/query/spec.hpp>

namespace weft::detail {

struct JoinSpec;
class JoinSearch;

inline constexpr std::uint32_t max_variables = 32;
/// A bit for each variable. Bit 0 is `$this`.
using Variables = std::uint32_t;

/// The variables that bind() has fixed.
struct FixedVariables {
    Variables which = 0;
    Entity to[max_variables];
};

/// What the user wrote in one place of a term.
struct GivenOperand {
    enum class Kind : std::uint8_t { absent, entity, variable };
    Kind kind = Kind::absent;
    Entity entity{};
    std::string_view name{};
};

/// A term on its way into a join. Its id is the types of `key`, or else `id`.
struct GivenTerm {
    Key key;
    GivenOperand id;
    GivenOperand subject;
    GivenOperand target;
    Op op = Op::require;
    Access access = Access::none;
    /// It says that the subject is not the target, and has no id.
    bool differs = false;
};

/// How a callback takes one value.
struct ValueParameter {
    const TypeInfo* type;
    bool writes;
    bool nullable;
};

/// Copies share their terms, which never change, and the memory for searching.
class JoinHandle {
public:
    JoinHandle(const Storage& storage, bool read_only);
    JoinHandle(const JoinHandle& other) noexcept;
    JoinHandle(JoinHandle&&) noexcept = default;
    JoinHandle& operator=(JoinHandle other) noexcept {
        spec_ = std::move(other.spec_);
        fixed = other.fixed;
        return *this;
    }
    ~JoinHandle() = default;

    /// An error if it was moved from, or its world is gone.
    [[nodiscard]] JoinSpec& spec() const;
    /// Gives this handle terms of its own, which may be added to until it is copied or run.
    JoinSpec& unshare();
    void add(std::span<const GivenTerm> terms);
    /// An error if no variable has the name.
    [[nodiscard]] std::uint32_t variable(std::string_view name) const;
    /// An error unless the parameters fit the join's values.
    void require_fit(std::span<const ValueParameter> parameters) const;

    FixedVariables fixed;

private:
    WeakWorld spec_;
};

/// Counts the solutions, and may stop once it has found `enough`.
std::size_t count_solutions(const JoinHandle& join, std::size_t enough);
std::string explain_join(const JoinHandle& join);

/// Finds every solution at once, and then gives out those that still hold. It counts as a loop.
class JoinPass : Pinned {
public:
    explicit JoinPass(const JoinHandle& join);
    ~JoinPass();

    /// Moves to the first solution, or the next. False at the end.
    WEFT_INLINE bool next() {
        if (next_ == end_) return false;
        row = next_;
        next_ += width;
        return WEFT_LIKELY(storage_.version == found_at_) || skip_stale();
    }

    [[nodiscard]] Entity variable(std::string_view name) const;
    [[noreturn]] void fail_no_variable(std::size_t number) const;
    /// The address of the nth value, or null.
    [[nodiscard]] void* value(std::size_t n, Access access) const;
    /// Assigns the nth value, of any layout, to the object at `to`.
    void read(std::size_t n, void* to) const;

    /// An entity for each variable.
    const Entity* row = nullptr;
    std::size_t width;

private:
    bool skip_stale();

    JoinSpec& spec_;
    const Storage& storage_;
    LoopGuard loop_;
    Version found_at_;
    JoinSearch* search_ = nullptr;
    const Entity* next_ = nullptr;
    const Entity* end_ = nullptr;
};

}  // namespace weft::detail
