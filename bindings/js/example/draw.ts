import { has, not } from "weft-ecs";
import { HEIGHT, Position, Well, WIDTH, world } from "./simulation.js";

const particles = world.query(Position, not(Well));
const wells = world.query(Position, has(Well));
const image = new ImageData(WIDTH, HEIGHT);
const OPAQUE_BLACK = 0xff000000;

export function draw(context: CanvasRenderingContext2D): void {
  const { data } = image;
  new Uint32Array(data.buffer).fill(OPAQUE_BLACK);
  particles.runs((count, { x, y }) => {
    for (let i = 0; i < count; ++i) {
      if (x[i] < 0 || x[i] >= WIDTH || y[i] < 0 || y[i] >= HEIGHT) continue;
      const pixel = ((y[i] | 0) * WIDTH + (x[i] | 0)) * 4;
      data[pixel] += 35;
      data[pixel + 1] += 80;
      data[pixel + 2] += 150;
    }
  });
  context.putImageData(image, 0, 0);
  context.fillStyle = "#ffb454";
  wells.each(({ x, y }) => context.fillRect(x - 3, y - 3, 6, 6));
}
