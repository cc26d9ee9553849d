// Writes the C source of the lists in embedded.h, and beside it the bytes that the source includes.
// Usage: embed.mjs OUTPUT.c NAME=FOLDER[:PATTERN]...
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [output = "", ...lists] = process.argv.slice(2);
const bytesPath = output.replace(/\.c$/, ".bytes");
/** @type {Buffer[]} */
const parts = [];
let offset = 0;

/** By content, since the editor and the demo game have some large files in common. @type {Map<string, string>} */
const contents = new Map();

/** Adds bytes and a NUL, and gives their address. @param {Buffer} bytes */
function add(bytes) {
  const address = `bl_embedded_bytes + ${offset}`;
  parts.push(bytes, Buffer.alloc(1));
  offset += bytes.length + 1;
  return address;
}

// The assembler takes megabytes at once, where a C string would take the compiler seconds.
const lines = [
  '#include "support/embedded.h"',
  `__asm__(".section .rodata\\nbl_embedded_bytes: .incbin \\"${bytesPath}\\"\\n.previous");`,
  "extern const char bl_embedded_bytes[];",
];
for (const list of lists) {
  const [, name, folder = "", pattern = ""] = /^(\w+)=([^:]+):?(.*)$/.exec(list) ?? [];
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    // Such as what `backlot push` or a file manager leaves in the demo's folder.
    .filter((path) => !/(^|\/)\./.test(path))
    .filter((path) => new RegExp(pattern).test(path) && statSync(join(folder, path)).isFile())
    .sort();
  lines.push(`const bl_embedded_file bl_embedded_${name}[] = {`);
  // The paths lie together, so that looking for one brings no page of any file into memory.
  const addresses = paths.map((path) => add(Buffer.from(path)));
  for (const [i, path] of paths.entries()) {
    const bytes = readFileSync(join(folder, path));
    const hash = createHash("sha256").update(bytes).digest("hex");
    if (!contents.has(hash)) contents.set(hash, add(bytes));
    lines.push(`{${addresses[i]}, ${contents.get(hash)}, ${bytes.length}},`);
  }
  lines.push("{0}};");
}
writeFileSync(bytesPath, Buffer.concat(parts));
writeFileSync(output, `${lines.join("\n")}\n`);
