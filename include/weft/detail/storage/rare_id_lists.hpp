#pragma once

#include <weft/detail/storage/page.hpp>

namespace weft::detail {

/// For each slot, a list of the rare columns that it is in. Page::blocks does the same job for the
/// dense ones, but would grow too long if every entity had a tag of its own.
class RareIdLists {
public:
    struct Node {
        Column* column;
        std::uint32_t next;
        std::uint32_t previous;
    };

    explicit RareIdLists(Heap& heap) : nodes_(heap) {}

    const Node& operator[](std::uint32_t node) const { return nodes_[node]; }
    [[nodiscard]] std::size_t bytes() const { return nodes_.bytes(); }
    /// The slot's first node, or `none`.
    static std::uint32_t first(const Page& page, std::uint32_t offset) {
        return page.rare_ids != nullptr ? page.rare_ids[offset] : none;
    }

    /// Does the allocating for `links` calls of link() in this page.
    void prepare(Page& page, std::size_t links = 1);
    /// Makes sure that prepare() finds room for the nodes of `count` more links.
    void reserve(std::size_t count) { nodes_.reserve(nodes_.size() + count + 2); }
    std::uint32_t link(Page& page, std::uint32_t offset, Column& column) noexcept;
    void unlink(Page& page, std::uint32_t offset, std::uint32_t node) noexcept;

private:
    Vector<Node> nodes_;
    std::uint32_t free_ = none;
};

}  // namespace weft::detail
