// Installs the package on this machine and purges it again. That needs root, and a machine with no Backlot of its own.
import { appendFileSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Client, start } from "../api/support";
import { makeCertificate } from "../api/support/certificates";
import { expectDemoAndGame } from "./installed";
import { shell } from "./support";

const [DATA, CONFIG, UNIT] = ["/var/lib/backlot", "/etc/backlot", "/usr/lib/systemd/system/backlot.service"];
const hasUser = () => /^backlot:/m.test(readFileSync("/etc/passwd", "utf8"));
const isTaken = hasUser() || [DATA, CONFIG, UNIT, "/usr/bin/backlot", "/usr/local/bin/backlot"].some(existsSync);

describe.skipIf(process.getuid?.() !== 0 || isTaken)("the Debian package", () => {
  let file = "";
  const install = () => shell(`dpkg --install ${file}`);
  beforeAll(async () => {
    file = /'(\S+\.deb)'/.exec(await shell("LC_ALL=C make deb"))?.[1] ?? "";
    await install();
  });
  afterAll(async () => {
    rmSync(DATA, { recursive: true, force: true });
    await shell("dpkg --purge backlot; ! id backlot || userdel backlot");
  });

  /** Runs the unit's command as its user, with its environment. No systemd need be running, so there is no sandbox. */
  async function serve(...flags: string[]) {
    const command = /^ExecStart=(.*)/m.exec(readFileSync(UNIT, "utf8"))?.[1]?.split(" ") ?? [];
    const token = /^BACKLOT_ADMIN_TOKEN=(\w{48})$/m.exec(readFileSync(`${CONFIG}/environment`, "utf8"))?.[1];
    const user = ["--reuid=backlot", "--regid=backlot", "--clear-groups", "--no-new-privs", "--bounding-set=-all"];
    const options = { cwd: "/", env: { BACKLOT_ADMIN_TOKEN: token } };
    const server = start("/usr/bin/setpriv", [...user, ...command, "--listen", "127.0.0.1:0", ...flags], options);
    const [, url = ""] = await server.waitForOutput(/serving on (\S+)\n/);
    return { server, api: new Client(url, token) };
  }

  test("runs the demo, and a game builds against it", () => expectDemoAndGame("/usr"));

  test("has a unit that systemd accepts and rates as well confined", async () => {
    expect(await shell(`systemd-analyze verify ${UNIT} 2>&1`)).toBe("");
    expect(await shell(`systemd-analyze security --offline=true --threshold=20 ${UNIT}`)).toMatch(/: 1\.\d OK/);
  });

  test("an upgrade keeps the settings, the token and the data, and a purge keeps the data", async () => {
    expect([statSync(`${CONFIG}/environment`).mode & 0o777, statSync(DATA).mode & 0o777]).toEqual([0o600, 0o700]);
    const first = await serve();
    expect((await first.api.post("projects", { id: "kept" })).status).toBe(201);
    expect((await first.server.stop()).stdout).not.toMatch(/token/);
    appendFileSync(`${CONFIG}/backlot.conf`, "log-format = json\n");

    await install();
    const { file: chain, keyFile } = makeCertificate();
    await shell(`install -m 640 -g backlot ${chain} ${keyFile} ${CONFIG}`);
    const second = await serve("--tls-certificate", `${CONFIG}/cert`, "--tls-key", `${CONFIG}/key`).finally(() =>
      shell(`rm ${CONFIG}/cert ${CONFIG}/key`),
    );
    expect((await second.api.as(first.api.token).get("projects/kept")).status).toBe(200);
    expect((await second.server.stop()).stderr).toMatch(/"event":"started"/);

    await shell("dpkg --purge backlot");
    expect(["/usr/bin/backlot", CONFIG, `${DATA}/backlot.db`].map(existsSync)).toEqual([false, false, true]);
  });
});
