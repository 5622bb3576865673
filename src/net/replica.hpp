#pragma once

#include <weft/snapshot.hpp>

#include "doors/view_weak.hpp"
#include "net/projection.hpp"
#include "net/receipts.hpp"
#include "net/transfer.hpp"

namespace weft::detail::net {

class ReplicaState : Pinned {
public:
    ReplicaState(World& of, const ReplicaOptions& chosen);

    Result read(Bytes packet);
    bool write_ack(std::vector<std::byte>& packet);
    void reconcile();
    void clear();

    /// An entity of the world as the mirror has it, or null.
    [[nodiscard]] Mirrored* find_local(Entity local) const;
    /// Its newest value of a component, or null.
    [[nodiscard]] const Encoded* find_value(const Mirrored* item, Entity component);
    [[nodiscard]] std::uint64_t last_tick() const { return link_.last_tick; }
    [[nodiscard]] std::size_t bytes() const;
    [[nodiscard]] WorldView view() const { return alias_.world; }
    /// An error once the world is gone.
    void require_world() const;

    const ReplicaOptions options;
    /// Null until the catalogue has come.
    std::unique_ptr<Mirror> mirror;
    /// The handles of the server's that have been predicted; some may be so no longer.
    std::vector<Entity> predicted;

private:
    /// All that belongs to one feed, besides the mirror.
    struct Link {
        /// 0 until the first fragment of a catalogue.
        std::uint32_t stream = 0;
        Receipts receipts;
        std::array<Assembly, lane_count> lanes;
        std::uint64_t last_tick = 0;
        /// The packet that `last_tick` is from.
        std::uint64_t last_tick_packet = 0;
        bool has_news = false;
        /// Why the catalogue does not fit, and the packet that completed it.
        std::string refusal;
        std::uint32_t refused_packet = 0;
    };

    /// Runs `work`, which changes the world, and then all that is listed.
    template <class Work> void change_world(const char* operation, Work work);
    /// An error if a plugin or a definition has changed one since the catalogue came.
    void require_same_types(const char* operation) const;
    void take(Bytes packet);
    /// False if it cannot be read yet.
    bool take_fragment(ByteReader& in, const PacketHead& head, std::uint64_t sequence);
    void take_catalogue(Bytes description, const PacketHead& head);
    void take_records(Bytes records, bool only_one, std::uint64_t sequence, std::uint64_t tick);
    [[nodiscard]] std::size_t spare_memory() const;

    WorldAlias alias_;
    const ErrorPolicy errors_;

public:
    Projection projection;

private:
    Link link_;
    bool busy_ = false;
    /// Whether the world may differ from the mirror in any way. At first it may hold what an
    /// earlier replica left.
    bool in_doubt_ = true;
    bool replayed_ = false;
    ScopedConnection on_marked_;
    ScopedConnection on_restore_;
};

}  // namespace weft::detail::net
