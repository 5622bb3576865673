// The entry point "weft-ecs/files": saves, scenes and checksums, in the formats that C++ uses.

import type { Address, Status } from "./abi.js";
import { type Bytes, storeBytes } from "./bytes.js";
import { check } from "./callbacks.js";
import { type Entity, entitiesAt } from "./entity.js";
import { checkedCount } from "./errors.js";
import { startFiles } from "./parts.js";
import { defer, out, scoped, sized, word, words } from "./scratch.js";
import { decode, encode, text } from "./text.js";
import { c, heap } from "./wasm.js";
import type { World } from "./world.js";

export type { Bytes };

/** How a save or a scene is read. */
export interface LoadOptions {
  /**
   * Leaves out the components and fields that the world does not know, and says so in the notes.
   * Otherwise they are an error.
   */
  readonly skipUnknown?: boolean;
  /** Names in old files, and those of today: `{ Hp: "Health", "Health.points": "hp" }`. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** The most input, also after decompression. By default 1 GiB. */
  readonly maxBytes?: number;
  /** The most entities. By default 50,000,000. */
  readonly maxEntities?: number;
}

/** What a load did besides the obvious. */
export interface Loaded {
  /** A line for each thing that was left out or converted. */
  readonly notes: string[];
}

const BINARY = 0;
const JSON_TEXT = 1;
const UNKNOWN_REPORT = 1;
const UNKNOWN_REFUSE = 2;

function newBuffer(): Address {
  check(c.weft_buffer_create(out));
  const buffer = word(out);
  defer(() => c.weft_buffer_destroy(buffer));
  return buffer;
}

// A scene is text, and a save is bytes.
function read(file: Bytes | string, options: LoadOptions, call: (desc: Address) => Status): Loaded {
  const { skipUnknown, aliases = {}, maxBytes = 0, maxEntities = 0 } = options;
  const names = Object.entries(aliases).flat();
  const notes = newBuffer();
  const desc = sized(
    0,
    ...storeBytes("The file", typeof file === "string" ? encode("The scene", file) : file),
    typeof file === "string" ? JSON_TEXT : BINARY,
    skipUnknown ? UNKNOWN_REPORT : UNKNOWN_REFUSE,
    words(names.map((name) => text("An alias", name))),
    names.length / 2,
    sized(
      BigInt(checkedCount("maxBytes", maxBytes)),
      BigInt(checkedCount("maxEntities", maxEntities)),
      0n,
    ),
    notes,
  );
  check(call(desc));
  return { notes: decode(c.weft_buffer_data(notes)).split("\n").slice(0, -1) };
}

/** The calls of loadFiles(). A bad file is an error, and changes nothing. */
export class Files {
  /** All that decides the world's future. `compression` is a Zstandard level up to 19, or 0. */
  save(world: World, { compression = 0 } = {}): Uint8Array<ArrayBuffer> {
    const level = checkedCount("`compression`", compression);
    return scoped(() => {
      const buffer = newBuffer();
      check(c.weft_save(world.core.world, sized(0, buffer, BINARY, level)));
      const first = c.weft_buffer_data(buffer);
      return heap.u8.slice(first, first + c.weft_buffer_size(buffer));
    });
  }

  /** The world as a scene: JSON for people to edit. */
  saveScene(world: World): string {
    return scoped(() => {
      const buffer = newBuffer();
      check(c.weft_save(world.core.world, sized(0, buffer, JSON_TEXT, 0)));
      return decode(c.weft_buffer_data(buffer), c.weft_buffer_size(buffer));
    });
  }

  /** Replaces the world's contents with the bytes of a save, or the text of a scene. */
  load(world: World, file: Bytes | string, options: LoadOptions = {}): Loaded {
    return scoped(() => read(file, options, (desc) => c.weft_load(world.core.changing(), desc)));
  }

  /** As load(), but adds the entities under new handles. */
  merge(
    world: World,
    file: Bytes | string,
    options: LoadOptions = {},
  ): Loaded & { entities: Entity[] } {
    return scoped(() => {
      const added = newBuffer();
      const loaded = read(file, options, (desc) =>
        c.weft_merge(world.core.changing(), desc, added),
      );
      const entities = entitiesAt(c.weft_buffer_data(added), c.weft_buffer_size(added) / 8);
      return { ...loaded, entities };
    });
  }

  /** Makes the world's prefabs like those of a scene, and updates their linked instances. */
  reloadPrefabs(world: World, scene: string, options: LoadOptions = {}): Loaded {
    return scoped(() =>
      read(scene, options, (desc) => c.weft_reload_prefabs(world.core.changing(), desc)),
    );
  }

  /** A hash of the handles, values, pairs and resources. It is the same as C++ gives. */
  checksum(world: World): bigint {
    check(c.weft_checksum(world.core.world, out));
    return heap.u64[out >> 3];
  }
}

/** Loads the WebAssembly for files, unless that has been done. */
export async function loadFiles(): Promise<Files> {
  await startFiles();
  return new Files();
}
