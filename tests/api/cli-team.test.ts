import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, Daemon, start, temporaryFolder, useDaemon, waitFor } from "./support";
import { Browser, CHEAP_PASSWORDS, PASSWORD } from "./support/people";
import { BUILD } from "./support/program";

const daemon = useDaemon({ flags: CHEAP_PASSWORDS });

/** Somebody's own machine, with no variable of Backlot's set. */
function machine() {
  const home = temporaryFolder();
  const type = (input: string, args: string[], env = {}) => {
    const program = start("backlot", args, { env: { XDG_CONFIG_HOME: home, ...env } });
    program.child.stdin.on("error", () => undefined).end(input);
    return program.finished();
  };
  const file = join(home, "backlot/logins.json");
  const token = () => JSON.parse(readFileSync(file, "utf8")).logins[0].token;
  return { home, file, token, type, backlot: (...args: string[]) => type("", args) };
}

async function loggedIn(name: string, role: string, project?: string) {
  await Browser.invite(daemon, name, role, project);
  const own = machine();
  const { stdout } = await own.type(`${name}\r\n${PASSWORD}\r\n`, ["login", "--url", `${daemon.url}/`]);
  expect(stdout).toBe(`Logged in to ${daemon.url} as ${name}.\n`);
  return own;
}

test("a login lets commands run with no options, privately, until it is ended", async () => {
  const { project } = await daemon.project({ "a.txt": "" });
  const { backlot, type, file, token, home } = await loggedIn("Designer", "editor", project);
  expect([file, join(home, "backlot")].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect((await backlot("branch", "create", "mine", "--project", project)).status).toBe(0);
  expect((await backlot("branch", "--project", project)).stdout).toContain("by Designer");
  expect((await backlot("token")).status).toBe(1);

  const first = daemon.api.as(token());
  await type(PASSWORD, ["login", "--name", "designer"]);
  const second = daemon.api.as(token());
  expect([(await first.get("session")).status, (await second.get("session")).json.name]).toEqual([401, "Designer"]);
  expect((await backlot("logout")).status).toBe(0);
  expect((await second.get("session")).status).toBe(401);
  expect(await backlot("branch", "--project", project)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("backlot login"),
  });
});

test("damaged logins stop only the commands that call a server", async () => {
  const own = await loggedIn("Dee", "editor");
  writeFileSync(own.file, "{");
  const folder = temporaryFolder();
  expect((await own.backlot("test", folder)).stderr).toBe("backlot: There is no recording to replay.\n");
  expect(await own.backlot("backup", join(folder, "copy"), "--data", daemon.data)).toMatchObject({ status: 0 });
  expect(await own.backlot("test", "--project", "p")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("logins.json"),
  });
});

test("a wrong password or token keeps nothing, and a token goes only to its own server", async () => {
  const { backlot, type, file } = machine();
  const login = ["login", "--url", daemon.url];
  expect((await type("Nobody\nnot the password\n", login)).stderr).toContain("The name or the password is wrong.");
  expect((await type("blt_unknown\n", [...login, "--with-token"])).status).toBe(1);
  expect(() => statSync(file)).toThrow("ENOENT");

  expect((await type(`${ADMIN_TOKEN}\n`, [...login, "--with-token"])).status).toBe(0);
  expect((await backlot("person")).status).toBe(0);
  expect((await backlot("person", "--url", `${daemon.url}/other`)).stderr).toContain("Give --token");
  expect((await backlot("logout")).status).toBe(0);
  expect((await daemon.api.get("session")).status).toBe(200);

  writeFileSync(file, "{");
  expect((await backlot("person")).stderr).toContain("Remove it, and log in again");
  expect((await type("", ["person"], daemon.env)).status).toBe(0);
});

test("at a terminal the name shows and the password doesn't", async () => {
  await Browser.invite(daemon, "Typist", "viewer");
  const { home } = machine();
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", XDG_CONFIG_HOME: home };
  const tmux = (...words: string[]) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(home, "tmux"), ...words], { env, encoding: "utf8" });
  const shows = (text: string) =>
    waitFor(
      () => text,
      () => tmux("capture-pane", "-p").includes(text),
    );
  tmux("new-session", "-d", "sh", "-c", '"$0" login --url "$1"; read line', join(BUILD, "bin/backlot"), daemon.url);
  onTestFinished(() => void tmux("kill-session"));
  await shows("Name:");
  tmux("send-keys", "Typé", "BSpace", "ist", "Enter");
  await shows("Password:");
  tmux("send-keys", PASSWORD, "Enter");
  await shows("Logged in");
  expect(tmux("capture-pane", "-p").trim()).toBe(`Name: Typist\nPassword:\nLogged in to ${daemon.url} as Typist.`);
});

test("an administrator manages people, invitations and tokens", async () => {
  const { project } = await daemon.project();
  const { backlot } = await loggedIn("Producer", "admin");
  const link = (await backlot("invitation", "create", "viewer", "--note", "A \x1btester", "--days", "2")).stdout;
  expect((await backlot("invitation")).stdout).toMatch(/^\d+ +viewer, by Producer, until [-\d]+: A \\x1btester\n$/);
  const invitation = /#invitation=(\S+)/.exec(link)?.[1];
  expect(
    (await daemon.api.as(undefined).post("session", { invitation, name: "QA/1", password: PASSWORD })).status,
  ).toBe(200);

  expect((await backlot("person", "role", "QA/1", "editor", "--project", project)).status).toBe(0);
  expect((await backlot("person", "role", "QA/1", "none")).stdout).toMatch(`none, editor in ${project}`);
  expect((await backlot("person", "list", "--project", project)).stdout).toMatch(/QA\/1 +editor/);
  expect((await backlot("person", "role", "QA/1", "boss")).stderr).toContain('"boss"');
  const id = /id (\d+)/.exec((await backlot("person", "reset", "QA/1")).stderr)?.[1] ?? "";
  expect((await backlot("invitation")).stdout).toContain("a new password for QA/1");
  expect((await backlot("invitation", "withdraw", id)).status).toBe(0);
  expect((await backlot("invitation")).stdout).toBe("");
  expect((await backlot("person", "remove", "QA/1", "--project", project)).status).toBe(2);
  expect((await backlot("person", "remove", "QA/1")).status).toBe(0);
  expect((await backlot("person")).stdout).not.toContain("QA/1");

  const create = ["token", "create", "Playtest", "game", "--project", project];
  expect((await backlot(...create)).stderr).toContain('needs "channel"');
  const game = daemon.api.as((await backlot(...create, "--channel", "head", "--days", "1")).stdout.trim());
  expect((await game.get("session")).json).toEqual({ name: "Playtest", role: "game" });
  const row = /^(\d+) +Playtest +game in \S+, channel head, until /m.exec((await backlot("token")).stdout);
  expect((await backlot("token", "revoke", row?.[1] ?? "")).status).toBe(0);
  expect((await game.get("session")).status).toBe(401);
});

test("a proposal is made, reviewed and merged, and an approval is of what was shown", async () => {
  const api = await daemon.project({ "models.json": { 1: { mass: 1 } } });
  await api.post("branches", { name: "heavy" });
  await api.put("protection", { proposals: true, approvals: 1 });
  await api.on("heavy").store({ "models.json": { 1: { mass: 2 } } });
  const [author, reviewer] = [await loggedIn("Author", "editor"), await loggedIn("Reviewer", "editor")].map(
    ({ backlot }) =>
      (...args: string[]) =>
        backlot("proposal", ...args, "--project", api.project),
  );
  const headIn = (text: string) => /--head (\S+)/.exec(text)?.[1] ?? "";
  expect((await author("create", "heavy", "--title", "Heavier")).stdout).toMatch(
    /^1 +open +Heavier \(heavy, by Author; approvals still needed: 1\)/,
  );
  await reviewer("comment", "1", "--text", "Too light.\nTry 3.");
  const shown = (await reviewer("show", "1")).stdout;
  expect(shown).toMatch(
    /models\.json: [\s\S]*mass[\s\S]*Reviewer, on .*\n {2}Too light\.\n {2}Try 3\.\n[\s\S]*The checks pass/,
  );
  expect((await author("merge", "1")).status).toBe(1);

  await api.on("heavy").store({ "models.json": { 1: { mass: 3 } } });
  expect((await reviewer("approve", "1", "--head", headIn(shown))).status).toBe(1);
  const head = headIn((await reviewer("show", "1")).stdout);
  expect((await reviewer("approve", "1", "--head", head)).stdout).toContain("approved by Reviewer");
  expect((await reviewer("unapprove", "1")).stdout).toContain("still needed");
  expect((await author("close", "1")).stdout).toContain("closed");
  await author("reopen", "1");
  await reviewer("approve", "1", "--head", head);
  expect((await author("merge", "1", "--head", head)).status).toBe(0);
  expect((await api.get("files/models.json")).json).toEqual({ 1: { mass: 3 } });
  expect([(await author()).stdout, (await author("list", "--state", "merged")).stdout]).toEqual([
    "",
    expect.stringContaining("Heavier"),
  ]);
});

test("a lost password is reset from the data folder", async () => {
  const own = await new Daemon({ flags: CHEAP_PASSWORDS }).start();
  await Browser.invite(own, "Owner", "admin");
  const login = (password: string) => own.api.as(undefined).post("login", { name: "Owner", password });
  const { token } = (await login(PASSWORD)).json;
  const reset = (name: string, password: string, data = own.data) =>
    machine().type(password, ["reset-password", name, "--data", data]);
  expect((await reset("Owner", "a brand new one")).status).toBe(1);
  await own.stop();
  expect((await reset("Owner", "a brand new one", temporaryFolder())).stderr).toContain("not a data folder");
  expect((await reset("Nobody", "a brand new one")).stderr).toContain("Nobody has the name");
  expect((await reset("Owner", "short")).stderr).toContain("10 to 256");
  expect((await reset("owner", "a brand new one\n")).status).toBe(0);
  await own.start();
  expect(
    [await login(PASSWORD), await own.api.as(token).get("session"), await login("a brand new one")].map(
      ({ status }) => status,
    ),
  ).toEqual([401, 401, 201]);
  expect((await own.api.get("audit?action=password.reset")).json.items).toMatchObject([{ actor: "Owner" }]);
});
