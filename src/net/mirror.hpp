#pragma once

// The newest state that has arrived of each of the server's entities, still encoded. Reading a
// packet changes this alone, and lists what the world has to follow.

#include "io/loader.hpp"
#include "net/catalogue.hpp"
#include "net/references.hpp"

namespace weft::detail::net {

/// Set in the key of an interpolated component's value before the newest.
inline constexpr ValueKey earlier_bit = 0x8000;

/// Each fills one cache line.
struct alignas(64) Mirrored {
    /// Null if the item is free, and `any` for the one that holds the resources.
    Entity server;
    /// Null until it is in the world.
    Entity local;
    /// The server's handle for the parent that it has been given in the world.
    Entity parent;
    Values values;
    std::uint64_t tick = 0;
    std::uint32_t references = none;
    /// It has no place any more, and goes once its children have.
    bool departing = false;
    bool died = false;
    /// An allocation failed while it was being stored.
    bool torn = false;
    /// The world may differ from it in any way.
    bool doubted = false;
    /// A rewind has undone it, and `local` is only the handle that it would like back.
    bool undone = false;
    bool predicted = false;
    bool kept_back = false;
    /// Whether it is in Mirror::work, and in the Projection's list. It stays there if it is freed.
    bool listed = false;
    bool stalled = false;
};

/// Room for one value outside the world.
class LooseRoom {
public:
    /// Calls `use(void*)` with a default value that the bytes were decoded onto.
    template <class Use> void with_decoded(const SentType& type, Bytes bytes, Use use) {
        const TypeInfo& info = type.column.type();
        room_.resize(std::max(room_.size(), info.size + info.alignment));
        void* value = room_.data();
        std::size_t space = room_.size();
        std::align(info.alignment, info.size, value, space);
        io::construct_default(info, value);
        const Finally destroy{[&] {
            if (info.destroy != nullptr) info.destroy(info, value);
        }};
        type.format.decode(bytes, value);
        use(value);
    }

private:
    std::vector<std::byte> room_;
};

[[noreturn]] void refuse_memory(const ReplicaOptions& options);

class Mirror : Pinned {
public:
    /// Refuses a description that does not fit the world.
    Mirror(WorldView world, Bytes description, const ReplicaOptions& options);

    /// Takes in the records of one packet, or a transfer's only one, unless any is bad. `spare` is
    /// how much more memory it may have.
    void read(Bytes records, bool only_one, std::uint64_t sequence, std::uint64_t tick,
              std::size_t spare);
    /// Call if the catalogue is not current. Refuses types that no longer fit.
    void renew_catalogue();

    [[nodiscard]] const Catalogue& catalogue() const { return *catalogue_; }
    Mirrored& operator[](std::uint32_t number) { return entities_[number]; }
    const Mirrored& operator[](std::uint32_t number) const { return entities_[number]; }
    /// One past the highest number.
    [[nodiscard]] std::uint32_t end() const { return entities_.end(); }
    /// The number of a server's entity, or `none`.
    [[nodiscard]] std::uint32_t find(Entity server) const { return by_handle_.find(server); }
    /// Null unless the entity is alive in the world.
    [[nodiscard]] Entity to_local(Entity server) const;
    /// Without the holder of the resources.
    [[nodiscard]] std::size_t size() const {
        return by_handle_.size() - (find(any) != none ? 1 : 0);
    }
    [[nodiscard]] std::size_t bytes() const;

    /// Puts it in `work`, which has room for all.
    WEFT_INLINE void list(std::uint32_t number) {
        if (!std::exchange(entities_[number].listed, true)) work.push(number);
    }
    /// Lists the values that name an entity, as it has come or gone.
    void list_referrers(Entity server);
    /// Makes every entity depart, without waiting for its children.
    void dismiss_all();
    /// Forgets an entity that is departing.
    void release(std::uint32_t number);

    /// The entities that the world may have to follow.
    Ring<std::uint32_t> work;
    LooseRoom loose;

private:
    /// What a feed's place holds, and the packet that last spoke of it.
    struct Seat {
        std::uint64_t sequence = 0;
        std::uint32_t entity = none;
    };
    struct Parsed {
        RecordKind kind;
        bool died;
        /// Whether all of its values may be an entity's; and resources.
        bool suits_entity;
        bool suits_resources;
        std::uint32_t place;
        Entity handle;
        /// Its part of `entries_`.
        std::uint32_t first_entry;
        std::uint32_t entry_count;
        Bytes values;
    };

    std::unique_ptr<Catalogue> make_catalogue(Bytes description);
    void parse(Bytes records, bool only_one);
    void parse_entries(ByteReader& in, Parsed& record);
    /// Calls `visit(key, bytes, absent)` for each of a record's entries.
    template <class Visit>
    void read_values(const Parsed& record, ByteReader& in, Visit visit) const;
    /// Refuses a bad value. Leaves the handles that it holds in `named_`.
    void inspect(ValueKey key, Bytes bytes);
    void require_fit(std::uint64_t sequence, std::size_t spare);

    void store(const Parsed& record, std::uint64_t sequence, std::uint64_t tick);
    std::uint32_t open(Entity server);
    void put(std::uint32_t number, ValueKey key, Bytes bytes, std::uint64_t tick);
    void remove(Mirrored& item, ValueKey key);

    const WorldView world_;
    const ReplicaOptions& options_;
    std::unique_ptr<Catalogue> catalogue_;
    /// For each key: whether any bytes of its size are a value, and whether its last two are kept.
    std::vector<std::uint8_t> is_plain_;
    std::vector<std::uint8_t> is_interpolated_;
    ValueStore store_;
    Table<Seat> seats_;
    Numbered<Mirrored> entities_;
    HandleTable by_handle_;
    References references_;

    // Working lists.
    std::vector<Parsed> parsed_;
    std::vector<std::uint32_t> entries_;
    std::vector<std::uint32_t> sorted_keys_;
    std::vector<Entity> named_;
    std::vector<Entity> targets_;
    bool inspecting_ = false;
    std::vector<std::byte> earlier_;
};

}  // namespace weft::detail::net
