#pragma once

// The events of systems, and resource_changed(), for types that are known only at run time.

#include <memory>

#include <weft/schedule.hpp>

#include "doors/view.hpp"

namespace weft::detail {

/// What an Inbox holds. `first` is null for a tag.
struct UnreadEvents {
    const void* first;
    std::size_t count;
};

/// An exclusive system, which is given the unread events of each of its types.
struct EventReader : Pinned {
    virtual ~EventReader() = default;
    virtual void run(Time time, std::span<const UnreadEvents> unread) = 0;

    template <class Function> static std::unique_ptr<EventReader> of(Function function) {
        struct Made final : EventReader {
            explicit Made(Function&& given) : call(std::move(given)) {}
            void run(Time time, std::span<const UnreadEvents> unread) override {
                call(time, unread);
            }
            Function call;
        };
        return std::make_unique<Made>(std::move(function));
    }
};
System add_event_reader(Schedule& schedule, Phase phase, std::string_view name,
                        std::span<const ColumnView> types, std::unique_ptr<EventReader> reader);

/// As weft::send(), with a copy of the event, which is null for a tag.
void send_by_id(World& world, ColumnView type, const void* event);

/// As `run_if(resource_changed<Resources...>())`.
void run_if_resource_changed(const System& system, std::span<const ColumnView> resources);
void run_if_resource_changed(const SystemGroup& group, std::span<const ColumnView> resources);

}  // namespace weft::detail
