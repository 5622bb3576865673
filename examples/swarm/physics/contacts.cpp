#include "physics/contacts.hpp"

#include <hwy/cache_control.h>

#include "kernels.hpp"

namespace swarm {
namespace {

// Undoing the whole overlap at once would make a crowd jitter.
constexpr float separation = 0.6F;

void bounce_apart(Disc& a, Disc& b) {
    if ((a.group & b.mask) == 0 || (b.group & a.mask) == 0) return;
    const Vec2 gap = b.position - a.position;
    const Vec2 normal = direction(gap);
    const float reduced_mass = 1 / (a.inverse_mass + b.inverse_mass);

    const float overlap = a.radius + b.radius - dot(gap, normal);
    const Vec2 push = normal * (overlap * separation * reduced_mass);
    a.position -= push * a.inverse_mass;
    b.position += push * b.inverse_mass;

    const float closing = std::max(0.0F, dot(a.velocity - b.velocity, normal));
    const float restitution = std::min(a.restitution, b.restitution);
    const Vec2 impulse = normal * ((1 + restitution) * closing * reduced_mass);
    a.velocity -= impulse * a.inverse_mass;
    b.velocity += impulse * b.inverse_mass;
}

}  // namespace

void collide(Disc& a, Disc& b) {
    if (square(b.position - a.position) < square(a.radius + b.radius)) bounce_apart(a, b);
}

void Colliders::reserve(std::size_t discs, std::size_t batches) {
    grid.reserve(discs, batches);
    if (x_.size() >= discs + Circles::padding) return;
    for (auto* list : {&x_, &y_, &radii_}) list->resize(discs + Circles::padding);
    for (auto* list : {&filters_, &cells_}) list->resize(discs + Circles::padding);
}

void Colliders::collide_all(weft::Executor& executor) {
    reserve(grid.size(), grid.batches());
    grid.allot();
    executor.for_each_index(grid.bands(), [&](std::size_t band) { sort(band); });

    // A band's discs reach into the next band and no further. So all the even bands can run at
    // once with no locks, and then all the odd ones.
    for (const std::size_t odd : {0U, 1U}) {
        executor.for_each_index((grid.bands() + 1 - odd) / 2,
                                [&](std::size_t i) { collide_band(2 * i + odd); });
    }
}

void Colliders::sort(std::size_t band) {
    grid.sort(band);
    const std::uint32_t end = grid.band_start(band + 1);
    for (std::uint32_t rank = grid.band_start(band); rank < end; ++rank) {
        hwy::Prefetch(&grid.ranked(std::min(rank + 24, end - 1)));
        const Disc& disc = grid.ranked(rank);
        x_[rank] = disc.position.x;
        y_[rank] = disc.position.y;
        radii_[rank] = disc.radius;
        filters_[rank] = disc.group | std::uint32_t{disc.mask} << 16U;
        cells_[rank] = grid.cell_of(rank);
    }
}

void Colliders::collide_band(std::size_t band) {
    const Circles circles{x_, y_, radii_, filters_, cells_, grid.cell_starts(), grid.stride()};
    find_overlaps(circles, grid.band_start(band), grid.band_start(band + 1),
                  [this](std::span<const Overlap> overlaps) {
                      for (const auto [a, b] : overlaps) {
                          hwy::Prefetch(&grid.ranked(a));
                          hwy::Prefetch(&grid.ranked(b));
                      }
                      for (const auto [a, b] : overlaps) collide(grid.ranked(a), grid.ranked(b));
                  });
}

}  // namespace swarm
