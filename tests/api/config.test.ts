import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon, ROOT, run, writeFiles } from "./support";

const configOf = (text: string) => join(writeFiles({ "backlot.conf": text }), "backlot.conf");

test("a config file sets options and limits, and a flag wins over it", async () => {
  const config = configOf(
    '\uFEFF# Ours\r\nversion = 1\r\n\r\nlisten = "no # such:1"\r\nlog-level=info # more\r\ndemo = false\r\n' +
      "max-file = 1 KiB\r\nmax-document = 10",
  );
  const daemon = await Daemon.start({ flags: ["--config", config, "--max-document", "1MiB"] });
  expect((await daemon.api.get("projects")).json.items).toEqual([]);
  const api = await daemon.project({ "a.json": { longer: "than ten bytes" } });
  expect((await api.put("files/a.bin", Buffer.alloc(1025))).json.detail).toMatch(/max-file/);
  await daemon.program.waitForOutput(/event=started/, { stream: "stderr" });
});

test("every fault is named with its line", async () => {
  const lines = [
    ["version = 2", /reads version 1/],
    ["lisen = x", /Did you mean "listen"/],
    ["max-fil = 1", /Did you mean "max-file"/],
    ["max-nodes = many", /whole number from 1/],
    ["max-nodes = 5", /set twice/],
    ["demo = yes", /true or false/],
    ["data", /name = value/],
    ["data =", /needs a value/],
    ['tls-key = "open', /closing quote/],
    ["config = other", /can't name another/],
  ] as const;
  const config = configOf(lines.map(([line]) => line).join("\n"));
  const { status, stderr } = await run("backlot", ["serve", "--config", config]);
  expect(status).toBe(2);
  expect(stderr.trimEnd().split("\n")).toEqual(
    lines.map(([, message], i) => expect.stringMatching(`backlot.conf:${i + 1}: .*${message.source}`)),
  );
  expect((await run("backlot", ["serve", "--config", ROOT])).stderr).toMatch(/Can't read the config file.*directory/);
});

test("--check judges the settings and touches nothing", async () => {
  const cwd = writeFiles({ good: "data = data", bad: "data = data\nlog-format = xml" });
  const check = (config: string) => run("backlot", ["serve", "--config", config, "--check"], { cwd });
  expect(await check("good")).toEqual({ status: 0, stdout: "", stderr: "" });
  expect((await check("bad")).stderr).toMatch(/log-format takes text or json/);
  expect(existsSync(join(cwd, "data"))).toBe(false);
});
