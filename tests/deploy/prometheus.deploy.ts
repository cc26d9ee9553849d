import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Peer, ROOT, start, useDaemon, writeFiles } from "../api/support";
import { makeCertificate } from "../api/support/certificates";
import { reservePort } from "../api/support/ports";
import { adapt, SERVERS, shell } from "./support";

const certificate = makeCertificate();
const daemon = useDaemon({ flags: certificate.flags, env: { BACKLOT_METRICS_TOKEN: "for-prometheus" } });
const manual = readFileSync(join(ROOT, "docs/operations.md"), "utf8");

test("promtool finds no fault in the metrics, and the manual lists each", async () => {
  const { text } = await daemon.api.get("/metrics");
  const check = (metrics: string) =>
    shell(`${SERVERS}/usr/bin/promtool check metrics <metrics`, writeFiles({ metrics }));
  await check(text);
  await expect(check(`${text}bad name 1\n`)).rejects.toThrow();
  for (const [, name] of text.matchAll(/^# TYPE (\S+)/gm)) expect(manual).toContain(`\`${name}\``);
});

test("Prometheus scrapes them with the manual's config", async () => {
  await Peer.join(await daemon.project(), "game");
  const cwd = writeFiles({ token: "for-prometheus" });
  const jobs = adapt(/```yaml\n(.*?)```/s.exec(manual)?.[1] ?? "", {
    "backlot.example.com:7480": new URL(daemon.url).host,
    "/etc/prometheus/backlot-token": join(cwd, "token"),
    "scheme: https": `scheme: https\n    scrape_interval: 1s\n    tls_config: { ca_file: ${certificate.file} }`,
  });
  writeFiles({ jobs }, cwd);
  const address = `127.0.0.1:${await reservePort()}`;
  const flags = ["--config.file=jobs", `--storage.tsdb.path=${cwd}/data`, `--web.listen-address=${address}`];
  start(join(SERVERS, "usr/bin/prometheus"), flags, { cwd });
  const query = `http://${address}/api/v1/query?query=backlot_live_connections{role="game"}`;
  await expect.poll(async () => (await (await fetch(query)).json()).data.result[0].value[1]).toBe("1");
});
