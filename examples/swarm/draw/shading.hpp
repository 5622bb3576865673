#pragma once

// The rasteriser's inner loops, as SIMD kernels. Each mixes a colour into the pixels of a patch, by
// the opacity times how much of the pixel the shape covers. Rows outside the patch are not touched.

#include "draw/canvas.hpp"

namespace swarm {

void shade_box(const Patch& patch, Colour colour, float opacity);
void shade_disc(const Patch& patch, Vec2 centre, float radius, Colour colour, float opacity);
/// The ring fades to nothing at `half` to either side of its radius.
void shade_ring(const Patch& patch, Vec2 centre, float radius, float half, Colour colour,
                float opacity);
/// A line with round ends. `along` is not zero.
void shade_line(const Patch& patch, Vec2 from, Vec2 along, float radius, Colour colour,
                float opacity);

}  // namespace swarm
