#include <weft/detail/storage/rare_id_lists.hpp>

namespace weft::detail {

void RareIdLists::prepare(Page& page, std::size_t links) {
    page.provide(page.rare_ids, none);
    for (auto node = free_; node != none && links != 0; node = nodes_[node].next) --links;
    for (; links != 0; --links) {
        nodes_.push_back({nullptr, free_, none});
        free_ = static_cast<std::uint32_t>(nodes_.size() - 1);
    }
}

std::uint32_t RareIdLists::link(Page& page, std::uint32_t offset, Column& column) noexcept {
    const std::uint32_t node = free_;
    std::uint32_t& head = page.rare_ids[offset];
    free_ = nodes_[node].next;
    nodes_[node] = {&column, head, none};
    if (head != none) nodes_[head].previous = node;
    head = node;
    return node;
}

void RareIdLists::unlink(Page& page, std::uint32_t offset, std::uint32_t node) noexcept {
    const Node gone = nodes_[node];
    (gone.previous == none ? page.rare_ids[offset] : nodes_[gone.previous].next) = gone.next;
    if (gone.next != none) nodes_[gone.next].previous = gone.previous;
    nodes_[node] = {nullptr, free_, none};
    free_ = node;
}

}  // namespace weft::detail
