#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <weft/join.hpp>

#include "query_text/scene.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static weft::World world = query_text::make_scene();
    static const std::size_t visible = world.query<>().count();
    const std::string_view text{reinterpret_cast<const char*>(data), size};

    weft::Join join{world};
    weft::QueryMistake mistake;
    weft::Query<> query = world.query<>();
    const bool is_query = static_cast<bool>(weft::parse_query(text, query));
    if (!weft::parse_query(text, join, &mistake)) {
        const bool inside = mistake.column >= 1 && mistake.column + mistake.length <= size + 1;
        if (!inside || is_query || join.count() != visible) std::abort();
        return 0;
    }
    if (join.explain().empty()) std::abort();
    // The solutions can grow as a power of the number of variables.
    if (join.variables().size() > 4) return 0;

    std::vector<std::vector<weft::Entity>> rows;
    for (const weft::Match& match : join) {
        rows.emplace_back(match.entities().begin(), match.entities().end());
        if (is_query && !query.contains(match.entity())) std::abort();
    }
    std::sort(rows.begin(), rows.end());
    if (std::adjacent_find(rows.begin(), rows.end()) != rows.end()) std::abort();
    if (rows.size() != join.count() || (is_query && rows.size() != query.count())) std::abort();
    return 0;
}
