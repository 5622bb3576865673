#include "schedule/running_system.hpp"

namespace weft::detail {
namespace {

thread_local const RunningSystem* innermost_system = nullptr;

}  // namespace

RunningSystem::RunningSystem(const Storage* of, std::uint64_t place) noexcept
    : world(of), rank(place), outer_(std::exchange(innermost_system, this)) {}

RunningSystem::~RunningSystem() { innermost_system = outer_; }

const RunningSystem* RunningSystem::current() noexcept { return innermost_system; }

}  // namespace weft::detail
