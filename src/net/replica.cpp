#include "net/replica.hpp"

#include "io/contents.hpp"

namespace weft {
namespace detail::net {

Mirrored* ReplicaState::find_local(Entity local) const {
    const std::uint32_t number = projection.find_local(local);
    return number != none ? &(*mirror)[number] : nullptr;
}

const Encoded* ReplicaState::find_value(const Mirrored* item, Entity component) {
    if (item == nullptr) return nullptr;
    if (!busy_) require_same_types("Replica::latest");
    const std::uint32_t position = mirror->catalogue().find(component);
    return position != none ? item->values.find_present(own_key(position)) : nullptr;
}

}  // namespace detail::net

using detail::net::Encoded;
using detail::net::Mirrored;

Replica::Replica(World& world, const ReplicaOptions& options)
    : state_(std::make_unique<detail::net::ReplicaState>(world, options)) {}
Replica::Replica(Replica&& other) noexcept = default;
Replica& Replica::operator=(Replica&& other) noexcept = default;
Replica::~Replica() = default;

detail::net::ReplicaState& Replica::state() const {
    if (state_ == nullptr)
        detail::fail({}, ErrorCode::invalid_argument,
                     "This Replica was moved from. Make a new one.");
    state_->require_world();
    return *state_;
}

Entity Replica::id_of(const detail::TypeInfo& type) const {
    const detail::ColumnView column = column_of_type(state().view(), type);
    return column ? column.id() : Entity{};
}

Result Replica::read(std::span<const std::byte> packet) { return state().read(packet); }
bool Replica::write_ack(std::vector<std::byte>& packet) { return state().write_ack(packet); }
void Replica::reconcile() { state().reconcile(); }
void Replica::clear() { state().clear(); }
std::uint64_t Replica::last_tick() const { return state().last_tick(); }
std::size_t Replica::bytes() const { return state().bytes(); }
std::size_t Replica::size() const { return state().mirror != nullptr ? state_->mirror->size() : 0; }

Entity Replica::to_local(Entity server) const {
    return state().mirror != nullptr ? state_->mirror->to_local(server) : Entity{};
}

Entity Replica::to_server(Entity local) const {
    const Mirrored* item = state().find_local(local);
    return item != nullptr ? item->server : Entity{};
}

std::uint64_t Replica::last_tick(Entity local) const {
    const Mirrored* item = state().find_local(local);
    return item != nullptr ? item->tick : 0;
}

void Replica::on_departure(std::function<void(Entity, Departure)> listener) {
    state().projection.on_departure =
        listener ? std::make_shared<detail::net::DepartureListener>(std::move(listener)) : nullptr;
}

void Replica::predict(Entity local, bool predicted) {
    detail::net::ReplicaState& self = state();
    Mirrored* item = self.find_local(local);
    if (item == nullptr) {
        self.view().fail(ErrorCode::invalid_argument,
                         "Replica::predict() was given entity " + to_string(local) +
                             ", which is not one of this replica's. Get it from to_local().");
    }
    if (item->predicted == predicted) return;
    if (predicted) {
        // Only when the list would grow, so that each call costs a constant time on average.
        if (self.predicted.size() == self.predicted.capacity()) {
            std::erase_if(self.predicted, [&](Entity server) {
                const std::uint32_t number = self.mirror->find(server);
                return number == detail::none || !(*self.mirror)[number].predicted;
            });
            std::ranges::sort(self.predicted);
            self.predicted.erase(std::ranges::unique(self.predicted).begin(), self.predicted.end());
            detail::net::make_room(self.predicted, self.predicted.size() + 1);
        }
        self.predicted.push_back(item->server);
    } else {
        item->doubted = true;
        self.mirror->list(self.mirror->find(item->server));
    }
    item->predicted = predicted;
}

std::optional<std::uint64_t> Replica::correction() const {
    std::optional<std::uint64_t> oldest;
    for (const Entity server : state().predicted) {
        const std::uint32_t number = state_->mirror->find(server);
        if (number == detail::none) continue;
        const Mirrored& item = (*state_->mirror)[number];
        if (item.predicted && item.kept_back && !item.departing)
            oldest = std::min(oldest.value_or(item.tick), item.tick);
    }
    return oldest;
}

bool Replica::latest_raw(Entity local, Entity component, void* out) const {
    const Encoded* value = state().find_value(state().find_local(local), component);
    if (value == nullptr) return false;
    detail::io::or_error(state_->view(), "Replica::latest", [&] {
        state_->mirror->catalogue().type_of(value->key).format.decode(value->bytes(), out);
    });
    return true;
}

bool Replica::interpolate_raw(Entity local, Entity component, double tick, void* out) const {
    detail::net::ReplicaState& self = state();
    if (std::ranges::count(self.options.interpolated, component) == 0) {
        self.view().fail(
            ErrorCode::invalid_argument,
            "Replica::interpolate() was asked for a component whose earlier values are "
            "not kept. List it in ReplicaOptions::interpolated.");
    }
    const Mirrored* item = self.find_local(local);
    const Encoded* later = self.find_value(item, component);
    if (later == nullptr) return false;
    const Encoded* earlier = item->values.find_present(
        static_cast<detail::net::ValueKey>(later->key | detail::net::earlier_bit));
    if (earlier == nullptr || earlier->tick >= later->tick ||
        !(tick < static_cast<double>(later->tick)))
        return latest_raw(local, component, out);
    const detail::net::ValueFormat& format = self.mirror->catalogue().type_of(later->key).format;
    detail::io::or_error(self.view(), "Replica::interpolate",
                         [&] { format.decode(earlier->bytes(), out); });
    const double passed = std::max(tick - static_cast<double>(earlier->tick), 0.0);
    format.blend(later->bytes(), passed / static_cast<double>(later->tick - earlier->tick), out);
    return true;
}

}  // namespace weft
