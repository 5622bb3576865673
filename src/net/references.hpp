#pragma once

// Which of a replica's values name which of the server's entities, so that they can follow when
// that entity arrives or goes.

#include "net/values.hpp"

namespace weft::detail::net {

class References {
public:
    explicit References(std::uint64_t salt) : first_by_target_(salt) {}

    /// `owned` is the head of the holder's own list, `none` at first.
    void add(std::uint32_t& owned, std::uint32_t holder, ValueKey key, Entity target) {
        first_by_target_.make_room();
        const std::uint32_t number = nodes_.take();
        const std::uint32_t next = first_by_target_.find(target);
        nodes_[number] = {target, holder, none, next, std::exchange(owned, number), key};
        if (next != none) nodes_[next].previous = number;
        first_by_target_.put(target, number);
    }
    /// Drops those of a holder's whose key passes the test.
    template <class Test> void drop(std::uint32_t& owned, Test test) {
        for (std::uint32_t* link = &owned; *link != none;) {
            Node& node = nodes_[*link];
            if (!test(node.key)) {
                link = &node.next_owned;
                continue;
            }
            if (node.next != none) nodes_[node.next].previous = node.previous;
            if (node.previous != none) {
                nodes_[node.previous].next = node.next;
            } else if (node.next != none) {
                first_by_target_.replace(node.target, node.next);
            } else {
                first_by_target_.erase(node.target);
            }
            nodes_.give_back(std::exchange(*link, node.next_owned));
        }
    }
    /// Calls `visit(holder, key)`.
    template <class Visit> void for_each_to(Entity target, Visit visit) const {
        for (auto at = first_by_target_.find(target); at != none; at = nodes_[at].next)
            visit(nodes_[at].holder, nodes_[at].key);
    }
    [[nodiscard]] std::size_t bytes() const { return nodes_.bytes() + first_by_target_.bytes(); }

private:
    struct Node {
        Entity target;
        std::uint32_t holder;
        /// Among those with this target.
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t next_owned;
        ValueKey key;
    };

    Numbered<Node> nodes_;
    HandleTable first_by_target_;
};

}  // namespace weft::detail::net
