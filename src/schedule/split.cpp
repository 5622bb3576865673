#include <weft/detail/schedule/split.hpp>

#include <algorithm>

#include "schedule/footprint.hpp"

namespace weft::detail {
namespace {

// Enough that threads end close together even if ranges differ in cost.
constexpr std::size_t ranges_per_thread = 32;

}  // namespace

PageSplit::PageSplit(const QuerySpec& spec, std::size_t concurrency)
    : pages_(static_cast<std::uint32_t>(spec.storage().slot_table.pages.size())),
      candidates_(pages_) {
    for (const Term& term : spec.terms()) {
        if (term.op != Op::require || term.bits == nullptr || term.bits->block_count >= candidates_)
            continue;
        lead_ = term.bits;
        candidates_ = lead_->block_count;
    }
    if (concurrency > 1 && candidates_ > 1) {
        const std::size_t threads = std::min<std::size_t>(concurrency, candidates_);
        ranges_ = static_cast<std::uint32_t>(
            std::min<std::size_t>(candidates_, threads * ranges_per_thread));
    }
}

std::uint32_t PageSplit::start(std::uint32_t range) const {
    if (range == 0) return 0;
    if (range == ranges_) return pages_;
    auto skip = static_cast<std::uint32_t>(std::uint64_t{candidates_} * range / ranges_);
    if (lead_ == nullptr) return skip;
    for (std::uint32_t w = 0; w < lead_->pages.size(); ++w) {
        Word bits = lead_->pages[w];
        if (skip >= count_bits(bits)) {
            skip -= count_bits(bits);
            continue;
        }
        while (skip-- > 0) bits &= bits - 1;
        return w * 64 + lowest_bit(bits);
    }
    return pages_;
}

void run_split(Executor& executor, const QuerySpec& spec, std::uint32_t purpose,
               void (*visit)(const void*, Cursor&), const void* callback) {
    const Storage& storage = spec.storage();
    if (const std::string problem = why_unsplittable(spec); !problem.empty())
        storage.fail(ErrorCode::schedule, "A query cannot be run in parallel: " + problem);
    const StructureLock lock{storage};
    const PageSplit split{spec, executor.concurrency()};
    Pass pass{spec, purpose | split_purpose};
    executor.for_each_index(split.size(), [&](std::size_t index) {
        const auto range = static_cast<std::uint32_t>(index);
        Cursor cursor{pass, split.start(range), split.start(range + 1)};
        visit(callback, cursor);
    });
    pass.complete();
}

}  // namespace weft::detail
