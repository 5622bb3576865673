#pragma once

#include <weft/detail/schedule/body.hpp>

#include "schedule/footprint.hpp"
#include "schedule/owned.hpp"
#include "schedule/timeline_link.hpp"

namespace weft::detail {

/// The Query that a parameter is given.
struct QueryParameter : Pinned {
    QueryParameter(World& world, const Parameter& of)
        : parameter(of), spec(of.make_query(world, memory)) {}
    ~QueryParameter() { parameter.destroy_query(memory); }

    alignas(QuerySpec) std::byte memory[sizeof(QuerySpec)];
    const Parameter parameter;
    QuerySpec& spec;
};

/// The index that a parameter is given.
struct IndexParameter : Pinned {
    IndexParameter(World& world, const Parameter& of) : parameter(of) {
        of.make_index(world, memory);
    }
    ~IndexParameter() { parameter.destroy_query(memory); }

    alignas(WeakWorld) std::byte memory[sizeof(WeakWorld)];
    const Parameter& parameter;
};

/// Whether a condition has seen the latest write to a resource.
struct ChangeParameter : Pinned {
    ChangeParameter(State& state, std::string_view owner, const TypeInfo& type)
        : name(state.heap, std::string{owner} + std::string{Clock::change_infix} +
                               std::string{type.label()} + ')'),
          link(state, TimelineLink::Kind::clock, name.view()) {}

    Text name;
    TimelineLink link;
};

/// A system's or a condition's function, with what its parameters need.
class Callback : Pinned {
public:
    /// Moves the function in. `name`, which must outlive it, is for its parts of the Timeline.
    Callback(World& world, const Body& body, std::string_view name);
    ~Callback();

    [[nodiscard]] bool needs(Need need) const { return (needs_ & bit_for(need)) != 0; }
    /// Finds the resources and the unread events, which then count as read. On the stepping thread.
    void bind() {
        const std::uint32_t bound = bit_for(Need::resource) | bit_for(Need::resource_change) |
                                    bit_for(Need::inbox) | bit_for(Need::outbox);
        if ((needs_ & bound) != 0) bind_parameters();
    }
    /// Tells the world which resources it has used since bind(). On the stepping thread.
    void report_writes() noexcept;
    [[nodiscard]] const Binding* bindings() const { return bindings_.data(); }
    [[nodiscard]] std::size_t call(const Job& job) const { return body_.call(body_.object, job); }

    [[nodiscard]] const Body& body() const { return body_; }
    [[nodiscard]] bool is_stateful() const { return body_.stateful; }
    [[nodiscard]] bool takes_nothing() const { return body_.parameters.empty(); }
    [[nodiscard]] std::uint32_t purpose() const { return body_.purpose; }
    void add_uses(Footprint& footprint) const;
    /// Calls `visit(TimelineLink&)` for each of its parts of the Timeline.
    template <class Visit> void for_each_link(Visit visit) const {
        for (TimelineLink* link : links_) visit(*link);
        for (ChangeParameter* change : changes) visit(change->link);
    }
    /// Its inboxes drop what they have, and while it is off they keep nothing.
    void switch_inboxes(bool on);

    Owned<QueryParameter> queries;
    Owned<ChangeParameter> changes;

private:
    static constexpr std::uint32_t bit_for(Need need) { return 1U << static_cast<unsigned>(need); }
    void bind_parameters();

    Body body_;
    std::uint32_t needs_ = 0;
    Vector<Binding> bindings_;
    /// One for each parameter, if any is a resource.
    Vector<Written> written_;
    State& state_;
    /// One for each Inbox and Outbox, in order.
    Owned<TimelineLink> links_;
    Owned<IndexParameter> indexes_;
};

}  // namespace weft::detail
