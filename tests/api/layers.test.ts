// The arrows between the C folders point one way, in what they include and in what they link.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support";
import { BUILD } from "./support/program";

/** A folder may use itself and the rows above its own. Those that share a row may not use each other. */
const LAYERS = [
  "core/base",
  "core/json",
  "core/data/files",
  "core/data/documents",
  "core/data/merge core/data/sheets core/data/library",
  "core/schema",
  "core/animation/rig",
  "core/animation/pose",
  "core/animation/graphs",
  "core/animation/animator",
  "core/animation/nodes",
  "core/animation/replay",
  "core/import/model",
  "core/import/gltf",
  "core/import",
  "core/kinds/graphs core/kinds/weapons core/kinds/arsenals core/kinds/model_settings core/kinds/settings",
  "core/kinds/plays core/kinds/recordings core/kinds/data",
  "core/kinds",
  "api/wire",
  "api/link/network",
  "api/link",
  "api/engines/web/flat",
  "api/engines/web/glue",
  "api/engines/web/editor",
  "api/engines/dotnet/native",
  "api/engines/godot/native",
  "api/hosts",
  "api/hosts/windows/libc",
  "api/hosts/posix api/hosts/windows",
  "api/hosts/client api/hosts/files",
  "api/hosts/default",
  "api/intake api/convert",
  "api/convert/program",
  "api/cli",
  "api/cli/debug api/cli/sync api/cli/test",
  "api/cli/main.c",
  "server/support",
  "server/store",
  "server/auth server/project server/webhooks",
  "server/live",
  "server/commits",
  "server/routes/request",
  "server/routes/content",
  "server/routes/releases",
  "server/routes/team server/routes/games server/routes/administration",
  "server/routes",
  "server/net",
  "server/commands",
  "server",
].map((row) => row.split(" "));

/** All that points the other way: `core/data` asks the table of kinds, and so names none of them. */
const SEAMS = ["bl_check_model_side_file", "bl_kind_at", "bl_kind_ruling", "bl_side_file_merge_rules"];

const sources = ["core", "api", "server"].flatMap((top) =>
  readdirSync(join(ROOT, top), { recursive: true, encoding: "utf8" })
    .map((path) => `${top}/${path}`)
    .filter((path) => /\.[ch]$/.test(path) && !path.includes("/include/")),
);

const rowOf = (place: string) => LAYERS.findIndex((row) => row.includes(place));
const placeOf = (file: string) => (rowOf(file) >= 0 ? file : dirname(file));
const mayUse = (from: string, to: string) => placeOf(from) === placeOf(to) || rowOf(placeOf(to)) < rowOf(placeOf(from));
const isRuntime = (file: string) => /^(core|api\/wire|api\/link)\//.test(file);

const includes = sources.flatMap((file) =>
  [...readFileSync(join(ROOT, file), "utf8").matchAll(/^#\s*include ([<"])(.*)[>"]/gm)].map(([, mark, name]) => ({
    file,
    name,
    header: mark === '"' ? sources.find((path) => path.replace(/^\w+\//, "") === name) : undefined,
    isOurs: mark === '"' || name.startsWith("backlot/"),
  })),
);

/** Each object's symbols, without those of the sanitizers and the linker. */
function symbolsOf(files: string[]) {
  const objects = files.map((file) => file.replace(/\.c$/, ".o"));
  const listing = execFileSync("nm", ["-gAP", ...objects], { cwd: join(BUILD, "objects"), maxBuffer: 1 << 26 });
  return [...String(listing).matchAll(/^(\S+)\.o: ([a-z]\w*) (\w)/gm)].map(([, stem, name, type]) => ({
    file: `${stem}.c`,
    name,
    isDefined: type !== "U",
  }));
}

const symbols = symbolsOf(
  sources.filter((file) => file.endsWith(".c") && !/^api\/(engines|hosts\/windows)\//.test(file)),
);
const definers = new Map(symbols.filter(({ isDefined }) => isDefined).map(({ name, file }) => [name, file]));
const uses = symbols.filter(({ isDefined }) => !isDefined);

test("every folder has its row, and every row its folder", () => {
  expect([...new Set(sources.map(placeOf))].sort()).toEqual(LAYERS.flat().sort());
});

test("a file includes only what is above it", () => {
  const ours = includes.filter(({ isOurs, name }) => isOurs && !name.startsWith("backlot/"));
  expect(ours.length).toBeGreaterThan(500);
  const wrong = ours.filter(({ file, header }) => !header || !mayUse(file, header));
  expect(wrong.map(({ file, name }) => `${file}: ${name}`)).toEqual([]);
});

test("a file links only to what is above it", () => {
  const ours = uses.filter(({ name }) => definers.has(name) && !SEAMS.includes(name));
  expect(ours.length).toBeGreaterThan(1000);
  const wrong = ours.filter(({ file, name }) => !mayUse(file, definers.get(name) ?? ""));
  expect(wrong.map(({ file, name }) => `${file}: ${name} of ${definers.get(name)}`)).toEqual([]);
});

test.each([
  [/^sqlite3/, ["server/store"]],
  [/^(microhttpd|libwebsockets|uv\.h|openssl\/ssl)/, ["server/net"]],
  [/^assimp/, ["api/convert/program"]],
  [/^utf8proc/, ["api/intake"]],
  [/^pcre2/, ["api/intake"]],
  [/^curl/, ["api/hosts/posix", "server/webhooks"]],
  [/^wslay/, ["api/hosts/posix", "server/net"]],
])("%s is seen only in %j", (pattern, folders) => {
  const seers = includes.filter(({ name }) => pattern.test(name)).map(({ file }) => dirname(file));
  expect([...new Set(seers)].sort()).toEqual(folders);
});

test("the runtime calls only those parts of the C library that do no I/O and give the same bits everywhere", () => {
  const allowed = [
    /^(mem|str)(cpy|move|set|cmp|ncmp|chr|rchr|len|spn|cspn|pbrk|str|tol|toll|tod|toull)$/,
    /^(realloc|free|qsort|bsearch|v?snprintf|time|abs|localeconv)$/,
    // IEEE 754 defines each of these exactly, as it does not sin() or pow().
    /^(sqrt|fabs|floor|ceil|trunc|l?l?round|l?l?rint|fmod|remainder|fmin|fmax|copysign|ldexp|frexp|nextafter)f?$/,
  ];
  const outside = uses.filter(({ file, name }) => isRuntime(file) && !isRuntime(definers.get(name) ?? ""));
  expect(outside.length).toBeGreaterThan(100);
  const wrong = outside.filter(({ name }) => !allowed.some((pattern) => pattern.test(name)));
  expect(wrong.map(({ file, name }) => `${file}: ${name}`)).toEqual([]);
});

test("the shared library exports what the public headers declare, and nothing else", () => {
  const folder = join(BUILD, "include/backlot");
  const text = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const code = text.join("").replace(/\/\*.*?\*\//gs, "");
  const declared = [...code.matchAll(/(?<!\(\*)\b(bl_\w+)\(/g)].map(([, name]) => name);
  const exported = execFileSync("nm", ["-DP", "--defined-only", join(BUILD, "lib/libbacklot.so")], {
    encoding: "utf8",
  });
  expect(exported.match(/^[a-z]\w*/gm)?.sort()).toEqual(declared.sort());
});
