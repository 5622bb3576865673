#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "vec2.hpp"

namespace swarm {

/// The walls, as square tiles that are solid or free. Everything outside the arena is solid.
class TileMap {
public:
    static constexpr float tile = 16;
    /// The widest body that bounce() can handle.
    static constexpr float max_radius = tile / 2;

    TileMap() : TileMap({tile, tile}, {}) {}
    TileMap(Vec2 size, std::span<const Box> walls);

    /// Grows a box to the tiles that it touches, which is the wall that it makes.
    static Box snap(Box box);

    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int rows() const { return rows_; }
    [[nodiscard]] Vec2 size() const { return corner(columns_, rows_); }
    [[nodiscard]] int column_of(float x) const { return whole(x / tile, 0, columns_ - 1); }
    [[nodiscard]] int row_of(float y) const { return whole(y / tile, 0, rows_ - 1); }
    [[nodiscard]] static Vec2 corner(int column, int row) {
        return Vec2{static_cast<float>(column), static_cast<float>(row)} * tile;
    }

    /// A tile may lie up to one step outside the arena.
    [[nodiscard]] bool solid(int column, int row) const { return at(column, row) == Kind::solid; }
    [[nodiscard]] bool solid(Vec2 point) const {
        const Vec2 end = size();
        const bool inside = point.x >= 0 && point.y >= 0 && point.x < end.x && point.y < end.y;
        return !inside || solid(column_of(point.x), row_of(point.y));
    }
    /// Whether the tile and all eight around it are free.
    [[nodiscard]] bool open(int column, int row) const { return at(column, row) == Kind::open; }
    [[nodiscard]] bool open(Vec2 point) const { return open(column_of(point.x), row_of(point.y)); }
    /// Calls `visit(i)` for each point that is not open(). It may move that point.
    template <class Visit>
    void each_not_open(std::span<const float> x, std::span<const float> y, Visit visit) const {
        // The first loop is vectorised, and the second has no branch to mispredict.
        for (std::size_t first = 0; first < x.size(); first += 64) {
            const std::size_t count = std::min<std::size_t>(64, x.size() - first);
            std::array<std::uint32_t, 64> tiles;
            for (std::size_t i = 0; i < count; ++i)
                tiles[i] = index(column_of(x[first + i]), row_of(y[first + i]));
            std::uint64_t bits = 0;
            for (std::size_t i = count; i-- > 0;)
                bits = 2 * bits + (kinds_[tiles[i]] != Kind::open ? 1 : 0);
            for (; bits != 0; bits &= bits - 1)
                visit(first + static_cast<std::size_t>(std::countr_zero(bits)));
        }
    }

    /// Whether no wall lies between two points, to within half a tile.
    [[nodiscard]] bool clear_line(Vec2 from, Vec2 to) const;

    /// Moves a disc out of the walls that it overlaps, and reflects its velocity off them.
    void bounce(Vec2& position, Vec2& velocity, float radius, float restitution) const;

private:
    enum class Kind : std::uint8_t { open, beside_wall, solid };

    [[nodiscard]] std::uint32_t index(int column, int row) const {
        return static_cast<std::uint32_t>((row + 1) * (columns_ + 2) + column + 1);
    }
    [[nodiscard]] Kind at(int column, int row) const { return kinds_[index(column, row)]; }
    [[nodiscard]] Vec2 nearest_free(Vec2 point) const;

    int columns_;
    int rows_;
    // With a solid border one tile wide, so that looking at a neighbour needs no bounds check.
    std::vector<Kind> kinds_;
};

}  // namespace swarm
