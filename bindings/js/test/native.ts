import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function inFolder<T>(body: (folder: string, run: (...words: string[]) => bigint) => T): T {
  const program = process.env.JS_NATIVE;
  if (program === undefined) throw new Error("JS_NATIVE is not set. Run bindings/js/check.");
  const folder = mkdtempSync(join(tmpdir(), "weft-native-"));
  try {
    return body(folder, (...words) => BigInt(execFileSync(program, words, { encoding: "utf8" })));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What the C++ program writes of its army. */
export function writtenByCpp() {
  return inFolder((folder, run) => ({
    checksum: run("write", folder),
    save: readFileSync(join(folder, "army.weft")),
    scene: readFileSync(join(folder, "army.json"), "utf8"),
    packets: readdirSync(folder)
      .filter((file) => file.endsWith(".packet"))
      .sort()
      .map((file) => readFileSync(join(folder, file))),
  }));
}

/** The checksum that the C++ program gets after it has loaded a save or a scene. */
export function checksumInCpp(file: Uint8Array | string): bigint {
  return inFolder((folder, run) => {
    const path = join(folder, typeof file === "string" ? "file.json" : "file.weft");
    writeFileSync(path, file);
    return run("read", path);
  });
}
