// Loads the save that it is sent, and answers with that world's checksum and a save of its own.

import { createWorld } from "weft-ecs";
import { loadFiles } from "weft-ecs/files";
import { components } from "./army.js";

addEventListener("message", async ({ data }) => {
  const [files, world] = await Promise.all([loadFiles(), createWorld({ components })]);
  files.load(world, new Uint8Array(data));
  postMessage({
    checksum: files.checksum(world),
    save: [...files.save(world, { compression: 3 })],
  });
});
