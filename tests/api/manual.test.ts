// The manual against the product: the tutorial's commands print what it shows, and every link leads somewhere.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, ROOT, start, temporaryFolder } from "./support";
import { BUILD } from "./support/program";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** In a `console` block a command follows "$ " and goes on after "> " while a quote is open. The rest is its output. */
function commandsOf(page: string) {
  const blocks = [...page.matchAll(/^```console\n(.*?)^```/gms)].map((match) => match[1]);
  return blocks
    .flatMap((block) => block.split(/^\$ /m).slice(1))
    .map((text) => {
      const [first, ...lines] = text.split(/(?<=\n)/);
      let command = first;
      while (command.split("'").length % 2 === 0 && lines[0]?.startsWith("> ")) command += lines.shift()?.slice(2);
      return { command, shown: lines };
    });
}

/** "…" stands for any part of a line, and alone for any number of lines. */
function patternOf(shown: string[]) {
  const lines = shown.map((line) =>
    line === "…\n" ? "(?:.*\n)*" : line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("…", ".*"),
  );
  return new RegExp(`^${lines.join("")}$`);
}

test("the tutorial's commands print what it shows", async () => {
  const daemon = await Daemon.start();
  const checkout = temporaryFolder();
  mkdirSync(join(checkout, "build"));
  symlinkSync(join(BUILD, "bin"), join(checkout, "build/bin"));
  symlinkSync(join(ROOT, "examples"), join(checkout, "examples"));
  const shell = start("/bin/bash", [], { cwd: checkout, env: daemon.env });

  async function type(command: string) {
    const from = shell.stdout.length;
    shell.child.stdin.write(`{ ${command}} </dev/null 2>&1; echo '<done>'\n`);
    return (await shell.waitForOutput(/^(.*)<done>\n/s, { from }))[1];
  }

  await type("trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT\n");
  const commands = commandsOf(read("docs/tutorial.md"));
  expect(commands.length).toBeGreaterThan(20);
  for (const { command, shown } of commands) {
    // A reader is slower than the game, and the test is not.
    if (command.startsWith("tail ")) await expect.poll(() => type(command)).toMatch(patternOf(shown));
    else expect(await type(command), command).toMatch(patternOf(shown));
  }
  expect(await type("wait $!; echo $?\n"), "the arena's exit status").toBe("0\n");
});

const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .map((path) => `docs/${path}`),
];

const proseOf = (page: string) => read(page).replace(/^```.*?^```/gms, "");

/** As GitHub names headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const links = pages.flatMap((page) =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
);

test("every relative link leads to a file, and to a heading in it", () => {
  expect(links.length).toBeGreaterThan(100);
  const isBroken = ({ target, anchor }) =>
    !existsSync(join(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  expect(links.filter(isBroken)).toEqual([]);
});

test("every page is linked from another", () => {
  const isLinked = (page: string) => links.some((link) => link.target === page && link.page !== page);
  expect(pages.filter((page) => page !== "README.md" && !isLinked(page))).toEqual([]);
});
