// Random commits, branches, merges and pruning, against a model that keeps every commit whole and works as git does.
import { Agent } from "node:http";
import { expect, test } from "vitest";
import { type Client, useDaemon } from "./support";
import { sha256 } from "./support/samples";

const daemon = useDaemon();
const [first, last] = (process.env.BRANCH_SEEDS ?? "1-3").split("-").map(Number);
const SEEDS = Array.from({ length: last - first + 1 }, (_, i) => first + i);
const STEPS = 160;
const PATHS = ["a.txt", "b.txt", "deep/c.txt", "deep/d.txt", "e.graph", "deep/f.graph", "g.txt"];

type Files = Record<string, string | undefined>;
interface Commit {
  files: Files;
  parents: Commit[];
  /** The paths that it changed. */
  changed: string[];
}
interface Branch {
  name: string;
  parent?: Branch;
  /** By seq. */
  commits: Commit[];
  isDeleted?: boolean;
}

const headOf = (branch: Branch) => branch.commits[branch.commits.length - 1];

function ancestors(commits: Commit[], found = new Set<Commit>()) {
  for (const commit of commits) if (!found.has(commit)) ancestors(commit.parents, found.add(commit));
  return found;
}

function mergeBases(a: Commit, b: Commit) {
  const ofB = ancestors([b]);
  const common = [...ancestors([a])].filter((commit) => ofB.has(commit));
  const older = ancestors(common.flatMap(({ parents }) => parents));
  return common.filter((commit) => !older.has(commit));
}

const CLASH = "clash";
const threeWay = (base?: string, a?: string, b?: string) => (a === b || base === b ? a : base === a ? b : CLASH);

function baseOf(a: Commit, b: Commit, path: string): string | undefined {
  const [one, other] = mergeBases(a, b);
  return other ? threeWay(baseOf(one, other, path), one.files[path], other.files[path]) : one.files[path];
}

class Story {
  readonly main: Branch = { name: "main", commits: [{ files: {}, parents: [], changed: [] }] };
  readonly all = [this.main];
  readonly counts = { clashes: 0, merges: 0, prunedReads: 0, oldReads: 0 };
  readonly agent = new Agent({ keepAlive: true });

  constructor(
    readonly api: Client,
    private state: number,
  ) {}

  below(count: number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * count);
  }
  pick = <T>(items: T[]) => items[this.below(items.length)];
  living = () => this.all.filter(({ isDeleted }) => !isDeleted);
  call = (branch: Branch, method: string, path: string, body?: unknown) =>
    this.api.on(branch.name).request(method, path, { body, agent: this.agent });

  add(branch: Branch, files: Files, ...merged: Commit[]) {
    const changed = PATHS.filter((path) => files[path] !== headOf(branch).files[path]);
    if (changed.length || merged.length) branch.commits.push({ files, parents: [headOf(branch), ...merged], changed });
  }

  async commit(branch: Branch) {
    const files = { ...headOf(branch).files };
    const changes = [...new Set([this.pick(PATHS), this.pick(PATHS)])].map((path) => {
      // There are few values, so that changes are often taken back, or made on both sides alike.
      const name = `n${this.below(4)}`;
      const text = path.endsWith(".graph") ? JSON.stringify({ root: { name, type: "empty" } }) : name;
      files[path] = files[path] && this.below(4) === 0 ? undefined : text;
      return files[path] ? { op: "put", path, text } : { op: "delete", path };
    });
    this.add(branch, files);
    expect((await this.call(branch, "POST", "commits", { changes })).json.seq).toBe(branch.commits.length - 1);
  }

  /** A branch of a branch has no siblings, since the server does not follow changes from one sibling to another. */
  async fork(from: Branch) {
    if (from.parent && (from.parent !== this.main || this.living().some(({ parent }) => parent === from))) return;
    const name = `try/${this.all.length}`;
    const seq = from.commits.length - 1 - (from.parent ? 0 : this.below(Math.min(3, from.commits.length)));
    const reply = await this.call(from, "POST", "branches", { name, from: from.parent ? from.name : seq });
    if (reply.json.code === "pruned") return;
    expect(reply.json).toMatchObject({ name, seq });
    this.all.push({ name, parent: from, commits: from.commits.slice(0, seq + 1) });
  }

  async merge(branch: Branch, isUpdate: boolean) {
    if (!branch.parent) return;
    const other = branch.parent.isDeleted || (isUpdate && this.below(2)) ? this.main : branch.parent;
    const [source, target] = isUpdate ? [other, branch] : [branch, other];
    const [mine, theirs] = [headOf(branch), headOf(other)];
    const route = `branches/${encodeURIComponent(branch.name)}/${isUpdate ? "update?from" : "merge?into"}=${other.name}`;
    const merged = (path: string) => threeWay(baseOf(mine, theirs, path), mine.files[path], theirs.files[path]);
    let reply = await this.call(this.main, "POST", route);
    const clashes = PATHS.filter((path) => reply.json.conflicts?.some((conflict) => conflict.path === path));
    // Where crossed merges disagree, pruning may have taken the commit that would tell which one changed the file.
    const isSure = (path: string) => new Set(mergeBases(mine, theirs).map(({ files }) => files[path])).size === 1;
    expect(clashes, route).toEqual(
      PATHS.filter((path) => merged(path) === CLASH || (!isSure(path) && clashes.includes(path))),
    );
    const side = this.pick(["mine", "theirs"]);
    if (clashes.length) reply = await this.call(this.main, "POST", `${route}&prefer=${side}`);
    const files = Object.fromEntries(
      PATHS.map((path) => [path, clashes.includes(path) ? { mine, theirs }[side]?.files[path] : merged(path)]),
    );
    expect(reply.status, reply.text).toBeLessThan(300);
    if (reply.status === 201) this.add(target, files, headOf(source));
    else expect(files, route).toEqual(headOf(target).files);
    this.counts.clashes += clashes.length;
    this.counts.merges += +(reply.status === 201);
  }

  async remove(branch: Branch) {
    if (!branch.parent) return;
    branch.isDeleted = true;
    const route = `branches/${encodeURIComponent(branch.name)}?force=true`;
    expect((await this.call(this.main, "DELETE", route)).status).toBe(204);
  }

  async prune(branch: Branch) {
    const before = Math.max(0, branch.commits.length - 1 - this.below(3));
    expect((await this.call(branch, "POST", "prune", { before })).status).toBe(200);
  }

  async check(branch: Branch, seq = branch.commits.length - 1) {
    const { files, changed } = branch.commits[seq];
    const listed = ({ json }) => Object.fromEntries(json.items.map((file) => [file.path, file.sha256]));
    const expected = (paths: string[]) =>
      Object.fromEntries(paths.filter((path) => files[path]).map((path) => [path, sha256(files[path] ?? "")]));
    const manifest = await this.call(branch, "GET", `manifest?at=${seq}`);
    const isOld = seq < branch.commits.length - 1;
    if (isOld && manifest.json.code === "pruned") return void this.counts.prunedReads++;
    this.counts.oldReads += +isOld;
    expect(Object.entries(listed(manifest)), `${branch.name} at ${seq}`).toEqual(
      Object.entries(expected(PATHS.toSorted())),
    );
    const graphs = await this.call(branch, "GET", `graphs?at=${seq}`);
    expect(listed(graphs)).toEqual(expected(PATHS.filter((path) => path.endsWith(".graph"))));
    const path = this.pick(PATHS);
    const file = await this.call(branch, "GET", `files/${path}?at=${seq}`);
    expect(file.status === 404 ? undefined : file.text).toBe(files[path]);
    expect((await this.call(branch, "GET", `graphs/f?at=${seq}`)).status).toBe(files["deep/f.graph"] ? 200 : 404);
    if (!seq) return;
    const [commit] = (await this.call(branch, "GET", `commits?limit=1&at=${seq}`)).json.items;
    expect([commit.seq, commit.changes.map(({ path }) => path)]).toEqual([seq, changed.toSorted()]);
  }

  async step() {
    const branch = this.pick(this.living());
    const roll = this.below(100);
    if (roll < 12) await this.commit(this.main);
    else if (roll < 42) await this.commit(branch);
    else if (roll < 52) await this.fork(this.pick([branch, this.main]));
    else if (roll < 84) await this.merge(branch, roll < 68);
    else if (roll < 91) await this.remove(branch);
    else await this.prune(this.pick([branch, this.main]));
    const other = this.pick(this.living());
    await this.check(other, this.below(2) ? undefined : this.below(other.commits.length));
  }
}

test.each(SEEDS)("seed %i agrees with the model, and deleted branches leave nothing behind", async (seed) => {
  const story = new Story(await daemon.project(), Math.imul(seed, 0x9e3779b9));
  for (let i = 0; i < STEPS; i++) await story.step();
  for (const branch of story.living()) await story.check(branch);
  for (const [what, count] of Object.entries(story.counts)) expect(count, what).toBeGreaterThan(0);

  for (const branch of story.living()) await story.remove(branch);
  const before = story.main.commits.length - 1;
  await story.call(story.main, "POST", "prune", { before });
  await story.check(story.main);
  const { items } = (await story.api.get("commits")).json;
  const kept = items.flatMap(({ changes }) => changes).filter(({ op }) => op === "put");
  expect(kept).toHaveLength(Object.values(headOf(story.main).files).filter(Boolean).length);
  expect((await daemon.api.get("integrity")).json).toMatchObject({ sound: true });
  story.agent.destroy();
});
