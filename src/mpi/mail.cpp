#include "mpi/mail.hpp"

namespace weft::detail::mpi {
namespace {

constexpr Signals under_way = Signals{1} << 62U;

// It follows its parcel, so that the first of a message need not be copied.
struct Label {
    std::int32_t from;
    std::int32_t to;
    std::uint64_t size;
};

class Courier {
public:
    Courier(Team& team, const Regions* route) : team_(team), route_(route) {}

    void post(int to, Buffer bytes) {
        const Label label{team_.rank(), to, bytes.size()};
        if (to == team_.rank()) {
            received.parcels.push_back({to, received.buffers.emplace_back(std::move(bytes))});
        } else if (Buffer& message = message_toward(to); message.empty()) {
            message = std::move(bytes);
            append(message, {}, label);
        } else {
            append(message, bytes, label);
        }
    }

    /// Returns whether any rank has parcels to pass on.
    bool run_round(Signals signals) {
        std::map<int, Buffer> incoming;
        signals = team_.swap(std::exchange(outgoing_, {}), incoming,
                             signals | std::exchange(own_signals_, 0));
        received.signals |= signals & ~under_way;
        for (auto& entry : incoming) sort_out(std::move(entry.second));
        return (signals & under_way) != 0;
    }

    Received received;

private:
    Buffer& message_toward(int to) {
        const int next = route_ != nullptr ? route_->toward(to) : to;
        if (next != to) own_signals_ = under_way;
        return outgoing_[next];
    }

    static void append(Buffer& message, Bytes bytes, const Label& label) {
        const Bytes trailer = std::as_bytes(std::span{&label, 1});
        if (bytes.empty()) message.reserve(message.size() + trailer.size());
        message.insert(message.end(), bytes.begin(), bytes.end());
        message.insert(message.end(), trailer.begin(), trailer.end());
    }

    void sort_out(Buffer message) {
        const std::size_t before = received.parcels.size();
        for (Bytes rest = message; !rest.empty();) {
            Label label{};
            std::memcpy(&label, rest.last(sizeof label).data(), sizeof label);
            const auto size = static_cast<std::size_t>(label.size);
            const Bytes bytes = rest.last(size + sizeof label).first(size);
            rest = rest.first(rest.size() - size - sizeof label);
            if (label.to == team_.rank()) {
                received.parcels.push_back({label.from, bytes});
            } else {
                append(message_toward(label.to), bytes, label);
            }
        }
        if (received.parcels.size() != before) received.buffers.push_back(std::move(message));
    }

    Team& team_;
    const Regions* route_;
    std::map<int, Buffer> outgoing_;
    Signals own_signals_ = 0;
};

}  // namespace

Received deliver(Team& team, Mail mail, const Regions* route, Signals signals) {
    Courier courier{team, route};
    team.attempt([&] {
        for (auto& [to, bytes] : mail) {
            if (bytes.size() != 0) courier.post(to, std::move(bytes).take());
        }
    });
    while (courier.run_round(signals)) {
    }
    std::ranges::sort(courier.received.parcels, {}, &Received::Parcel::from);
    return std::move(courier.received);
}

}  // namespace weft::detail::mpi
