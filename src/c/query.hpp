#pragma once

#include "c/world.hpp"

struct weft_query {
    weft::detail::WeakWorld world;
    std::shared_ptr<const weft::Query<>> query;
};

namespace weft::c {

/// Shared, so that a query can be destroyed during a pass over it.
using SharedSpec = std::shared_ptr<const detail::QuerySpec>;

SharedSpec spec_of(const weft_query* query);
/// The number of arrays that a term's values are split over; 0 if they are whole.
std::size_t lane_count_of(const detail::Term& term);

/// Presents runs of a query's matches as a weft_span. It allocates only when it is made.
class SpanView : detail::Pinned {
public:
    explicit SpanView(const detail::QuerySpec& spec);

    /// The run's values must be contiguous, as a single match's are.
    const weft_span& show(const detail::Page& page, std::uint32_t begin, std::uint32_t end);

private:
    struct Source {
        const detail::Term* term;
        /// Set if the values lie in this column's blocks.
        const detail::Column* paged;
        /// Where its pointers start in `lanes_`, under the `fields` layout.
        std::size_t first_lane;
    };

    const detail::Storage& storage_;
    std::vector<Source> sources_;
    std::vector<void*> values_;
    std::vector<void*> lanes_;
    std::vector<void* const*> fields_;
    weft_span span_{};
};

}  // namespace weft::c
