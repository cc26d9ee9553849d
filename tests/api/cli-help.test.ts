import { expect, test } from "vitest";
import { run } from "./support";

test("each command's help sets every option apart from its sentences, in one column", async () => {
  const commands = (await run("backlot", ["--help"])).stdout.match(/(?<=^ {2})[a-z-]+/gm) ?? [];
  expect(commands).toContain("serve");
  for (const command of commands) {
    const options = (await run("backlot", [command, "--help"])).stdout.split("Options:\n")[1];
    expect(options === undefined, command).toBe(command === "verify");
    if (options === undefined) continue;
    const lines = options.trimEnd().split("\n");
    const columns = lines.map((line) => line.match(/^ {2}--\S+( \S+)? {2,}(?=\S)/)?.[0].length);
    expect(columns, command).not.toContain(undefined);
    expect(new Set(columns).size, command).toBe(1);
    for (const line of lines) expect(line).not.toMatch(/\w Default:/);
  }
});

test("the list of commands sets each name apart from its summary, in one column", async () => {
  const lines = (await run("backlot", ["--help"])).stdout.split("\n\n")[1].split("\n");
  const columns = lines.map((line) => line.match(/^ {2}[a-z-]+ {2,}(?=[A-Z])/)?.[0].length);
  expect(new Set(columns)).toEqual(new Set(["  reset-password  ".length]));
});
