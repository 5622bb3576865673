#include "join/census.hpp"

namespace weft::detail {
namespace {

// A column is counted from this many blocks, spread evenly.
constexpr std::uint32_t sampled_blocks = 16;

bool has_local_holder(const Column& column) {
    return column.rare ? count_local_holders(column) != 0
                       : count_simulated_blocks(column) != column.block_count;
}

}  // namespace

double Census::pairs() const {
    std::uint32_t count = graph.edges.count;
    if (whole_) return count;
    for (const Column* relation : graph.registry.columns)
        for_each_local_pair(graph, *relation, [&](EdgeId /*edge*/) { --count; });
    return count;
}

bool Census::has_counted_pair(const Column& index, Slot slot) const {
    const Side::Value side = index.role == Role::outgoing ? Side::source : Side::target;
    return search_edges(graph, *index.owner, side, slot,
                        [&](EdgeId edge) { return counts_edge(edge); }) != none;
}

std::uint32_t Census::holders_in(const Column& column, std::uint32_t page, bool by_pairs,
                                 std::uint32_t enough) const {
    std::uint32_t count = 0;
    for (std::uint32_t w = 0; w < page_words && count < enough; ++w) {
        const Word bits = column.word(page, w);
        if (!by_pairs) {
            count += count_bits(bits);
            continue;
        }
        for (const std::uint32_t bit : SetBits{bits}) {
            if (has_counted_pair(column, page * page_slots + w * 64 + bit) && ++count == enough)
                break;
        }
    }
    return count;
}

double Census::holders(const Column& column) const {
    // An id that is local itself is of no use to the simulation.
    const bool all = whole_ || (column.owner != nullptr ? column.owner : &column)->id.is_local();
    const bool by_pairs = !all && column.owner != nullptr &&
                          has_local_holder(column.role == Role::outgoing ? *column.owner->incoming
                                                                         : *column.owner->outgoing);
    const auto for_each_page = [&](auto visit) {
        for (auto page = column.next_page(0); page != none; page = column.next_page(page + 1)) {
            if (all || (!graph.slot_table.pages[page]->local &&
                        (!by_pairs || holders_in(column, page, true, 1) != 0)))
                visit(page);
        }
    };
    std::uint32_t pages = all ? column.block_count : 0;
    if (!all) for_each_page([&](std::uint32_t /*page*/) { ++pages; });

    std::uint64_t holders = 0;
    if (const std::uint32_t stride = pages / sampled_blocks; stride >= 2) {
        std::uint32_t sampled = 0;
        std::uint32_t to_skip = stride / 2;
        for_each_page([&](std::uint32_t page) {
            if (to_skip-- != 0) return;
            to_skip = stride - 1;
            ++sampled;
            holders += holders_in(column, page, by_pairs);
        });
        // So few may be a list in a copy of this world, which must come to the same figure.
        if (holders > Column::rare_limit) return static_cast<double>(holders * pages) / sampled;
    }
    if (all) return static_cast<double>(column.count());
    holders = 0;
    for_each_page([&](std::uint32_t page) { holders += holders_in(column, page, by_pairs); });
    return static_cast<double>(holders);
}

std::size_t Census::later_pairs(const Column& relation) const {
    std::size_t count = relation.later_edges.size();
    if (whole_ || count == 0 || relation.id.is_local()) return count;
    // Each local pair takes one off, except the first of a source that has no other kind.
    for_each_local_pair(graph, relation, [&](EdgeId edge) {
        const Slot source = graph.edges[edge].source();
        if (first_edge(relation, Side::source, source) != edge ||
            has_counted_pair(*relation.outgoing, source))
            --count;
    });
    return count;
}

}  // namespace weft::detail
