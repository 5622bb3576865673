#pragma once

// Events for entities on any rank. One goes to its entity's home if the sender does not know the
// owner, then to the owner, and then with the entity to its new owner. The sender keeps it until
// the exchange's moves stand.

#include <deque>
#include <mutex>

#include "mpi/catalogue.hpp"
#include "mpi/copies.hpp"

namespace weft::detail::mpi {

struct PostedEvent {
    Entity target;
    const TypeInfo* type;
    std::shared_ptr<const void> value;
    /// False for one that had been emitted, and waited only for an Inbox, when it was saved.
    bool is_to_emit = true;
};

/// A default value, for an event of this type to be read into; null for a tag.
std::shared_ptr<void> make_event(ColumnView type);

/// An event in the mail, after its topic and its entity.
struct EventEntry {
    Entity target;
    Bytes body;
};

class EventPost : Pinned {
public:
    EventPost(Site& site, Catalogue& catalogue) : site_(site), catalogue_(catalogue) {}

    /// Safe on any thread.
    void post(PostedEvent event);
    /// Takes in what has been posted, and makes its types known to the world.
    void collect();
    [[nodiscard]] const std::vector<PostedEvent>& collected() const { return collected_; }
    void drop_collected() { collected_.clear(); }
    /// For when the world has been replaced.
    void clear();

    void write(const PostedEvent& event, int to, Mail& mail);
    /// Passes an event on to a rank, or drops it for `nobody`.
    void forward(const EventEntry& entry, int to, Mail& mail);
    /// Hands the events to the world, in an order that follows from their contents alone.
    void hand_over(Team& team, const std::vector<EventEntry>& entries);
    /// The events that have been handed over and that no system has read. Refuses other unread
    /// events, for which no rank can be chosen.
    [[nodiscard]] std::vector<PostedEvent> list_unread() const;

    std::uint64_t dropped = 0;

private:
    struct Opened;
    void forget_read();
    void enqueue(const Opened& event);

    Site& site_;
    Catalogue& catalogue_;
    std::mutex posting_;
    std::vector<PostedEvent> posted_;
    std::vector<PostedEvent> collected_;
    /// For each type, the number in its queue and the entity of each event that may be unread.
    std::map<Entity, std::deque<std::pair<std::uint64_t, Entity>>> queued_;
    ByteWriter body_;
};

}  // namespace weft::detail::mpi
