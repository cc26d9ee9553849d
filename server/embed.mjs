// Prints the C source of the lists in embedded.h. Each argument is NAME=FOLDER, or NAME=FOLDER:PATTERN for some of it.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** @param {Uint8Array} bytes */
function literal(bytes) {
  const escaped = Buffer.from(bytes)
    .toString("latin1")
    .replace(/[^ -~]|["\\?]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return `"${escaped}"`;
}

console.log('#include "embedded.h"');
for (const argument of process.argv.slice(2)) {
  const [, name, folder = "", pattern = ""] = /^(\w+)=([^:]+):?(.*)$/.exec(argument) ?? [];
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => new RegExp(pattern).test(path) && statSync(join(folder, path)).isFile())
    .sort();
  console.log(`const bl_embedded_file bl_embedded_${name}[] = {`);
  for (const path of paths) {
    const bytes = readFileSync(join(folder, path));
    console.log(`{${literal(Buffer.from(path))}, ${literal(bytes)}, ${bytes.length}},`);
  }
  console.log("{0}};");
}
