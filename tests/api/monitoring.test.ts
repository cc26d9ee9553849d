import { expect, test } from "vitest";
import { ADMIN_TOKEN, Daemon, Peer, useDaemon } from "./support";

const daemon = useDaemon({
  flags: ["--log-level", "debug", "--log-format", "json"],
  env: { BACKLOT_METRICS_TOKEN: "for-prometheus" },
});

/** Each series with its value. `make test-deploy` has Prometheus itself read the same text. */
async function scrape() {
  const lines = (await daemon.api.as("for-prometheus").get("/metrics")).text.trimEnd().split("\n");
  const samples = lines.filter((line) => !line.startsWith("#")).map((line) => line.split(" "));
  return Object.fromEntries(samples.map(([series, value]) => [series, Number(value)]));
}

test("the token for metrics opens nothing else, and they are closed without it", async () => {
  const status = async (token: string | undefined, path = "/metrics") => (await daemon.api.as(token).get(path)).status;
  expect(await status("for-prometheus")).toBe(200);
  expect(await status("for-prometheus", "projects")).toBe(401);
  expect([await status(undefined), await status("for-prometheu"), await status(" ")]).toEqual([401, 401, 401]);
});

test("metrics count what happened", async () => {
  const api = await daemon.project();
  const before = await scrape();
  await api.store({ "a.txt": "a", "b.txt": "b" });
  await api.get("files/missing.txt");
  const [game, editor] = [await Peer.join(api, "game"), await Peer.join(api, "editor")];
  game.send({ type: "instance.added", instance: "hero", graph: "hero" });
  await editor.next("instance.added");
  editor.send({ type: "attach", game: game.id, instance: "hero" });
  await game.next("debugger.attached");
  for (const step of [1, 2, 3])
    game.send({ type: "frame", instance: "hero", step, time: step, inputs: {}, active: [], events: [] });
  await game.drain();
  const after = await scrape();
  const rises = Object.fromEntries(Object.keys(after).map((name) => [name, after[name] - (before[name] ?? 0)]));
  expect(rises).toMatchObject({
    'backlot_http_requests_total{code="201"}': 2,
    'backlot_http_requests_total{code="404"}': 1,
    'backlot_http_requests_total{code="101"}': 2,
    'backlot_http_request_duration_seconds_count{method="other"}': 2,
    'backlot_http_request_duration_seconds_bucket{method="GET",le="+Inf"}': 4,
    'backlot_live_connections{role="game"}': 1,
    'backlot_live_connections{role="editor"}': 1,
    backlot_commits_total: 2,
    backlot_live_frames_total: 3,
    backlot_live_dropped_frames_total: 0,
    backlot_errors_total: 0,
  });
  for (const name of ["backlot_database_bytes", "backlot_disk_free_bytes", "process_resident_memory_bytes"])
    expect(after[name]).toBeGreaterThan(4096);
});

test("a JSON log has an object on each line, and no secret", async () => {
  const { ticket } = (await daemon.api.post("tickets")).json;
  await Peer.connect(daemon.api.as(undefined), { query: `?ticket=${ticket}` });
  await daemon.api.get('/"odd\\\xff');
  await daemon.program.waitForOutput(/odd.*\n/, { stream: "stderr" });
  const { stderr } = daemon.program;
  const lines = stderr
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines[0]).toMatchObject({ level: "info", event: "started", url: daemon.url });
  expect(lines.at(-2)).toEqual({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    level: "debug",
    event: "request",
    method: "GET",
    path: "/api/v1/live",
    status: 101,
    microseconds: expect.any(Number),
    actor: "admin",
    address: "127.0.0.1",
  });
  expect(lines.at(-1).path).toBe('/"odd\\\uFFFD');
  for (const secret of [ticket, ADMIN_TOKEN, "for-prometheus"]) expect(stderr).not.toContain(secret);
});

test("a text log quotes what users wrote, and SIGHUP does not stop the server", async () => {
  const own = await Daemon.start({ flags: ["--log-level", "debug", "--behind-proxy"] });
  const { token } = (await own.api.post("tokens", { name: 'a" status=1', role: "viewer" })).json;
  own.program.child.kill("SIGHUP");
  await own.api.as(token).get("projects", { "x-forwarded-for": "192.0.2.7" });
  await own.stop();
  expect(own.program.stderr).toMatch(
    /^time=\S+ level=debug event=request method=GET path=\/api\/v1\/projects status=200 microseconds=\d+ actor="a\\" status=1" address=192.0.2.7\n.*event=stopping signal=SIGTERM\n$/m,
  );
});
