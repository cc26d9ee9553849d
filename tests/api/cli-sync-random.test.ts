// Two people and a server, driven at random. Every save adds a word that no other has, so lost work shows as a word
// that is nowhere any more. SYNC_SEEDS=FIRST-LAST runs other seeds, and a failure prints the steps that led to it.
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Daemon } from "./support";
import { sha256 } from "./support/samples";
import { contents, folderOf, savePoint, serve, stored } from "./support/sync";

const STEPS = 70;
const [FIRST_SEED, LAST_SEED] = (process.env.SYNC_SEEDS ?? "1-3").split("-").map(Number);

const wordsIn = (...texts: (string | undefined)[]) => [...new Set(texts.join(" ").match(/w\d+/g))];

/** A document, which merges, or lines of text, which don't. */
const textOf = (path: string, words: string[]) =>
  path.endsWith(".json")
    ? JSON.stringify(Object.fromEntries(words.map((word) => [word, true])), null, 1)
    : words.map((word) => `${word}\n`).join("");

type Person = ReturnType<typeof folderOf> & {
  name: string;
  commits: string[];
  /** The words that this person saved. */
  own: Set<string>;
  /** By path, every word that the folder has had there. */
  seen: Record<string, string[]>;
  /** A file as a text editor loaded it. The editor never reloads. */
  buffer?: { path: string; text: string };
};

/** Without the temporary file that a killed pull leaves. */
const filesOf = ({ folder }: Person) =>
  Object.fromEntries(Object.entries(contents(folder)).filter(([path]) => !path.endsWith(".part")));

class Studio {
  readonly log: string[] = [];
  /** The words that must survive: all but those that a person or a restore destroyed the last copy of. */
  private required = new Set<string>();
  private wordCount = 0;
  private people: Person[] = [];
  private restore?: () => Promise<void>;

  constructor(
    private readonly server: Daemon,
    private seed: number,
  ) {}

  private below(count: number) {
    this.seed = (this.seed * 48271) % 2147483647;
    return Math.floor(this.seed / 16) % count;
  }

  private pick<T>(items: T[]) {
    return items[this.below(items.length)];
  }

  private get api() {
    return this.server.api.in("game");
  }

  async start() {
    await this.server.project({}, "game");
    this.people = ["a", "b"].map((name) => ({ ...folderOf(this.api), name, commits: [], own: new Set(), seen: {} }));
    for (let i = 0; i < 6; i++) this.save(this.people[0], `start${i}.${i % 2 ? "json" : "txt"}`);
    for (const person of this.people) {
      await this.pass(person, "sync");
      person.commits.push(person.commit());
    }
    this.restore = await savePoint(this.server, "copy");
  }

  private save(person: Person, path: string, text = contents(person.folder)[path]) {
    const word = `w${++this.wordCount}`;
    this.log.push(`${person.name} saves ${word} in ${path}`);
    person.save({ [path]: textOf(path, [...wordsIn(text), word]) });
    this.required.add(word);
    person.own.add(word);
  }

  private giveUp(words: string[]) {
    for (const word of words) this.required.delete(word);
  }

  private async currentWords() {
    const places = [await stored(this.api), ...this.people.map(({ folder }) => contents(folder))];
    return new Set(wordsIn(...places.flatMap(Object.values)));
  }

  /** For what is not the doing of `backlot`. */
  private async excuseLosses() {
    const current = await this.currentWords();
    this.required = new Set([...this.required].filter((word) => current.has(word)));
  }

  /** Runs a command, and checks that it loses nothing. With `killAt`, it dies once that request is answered. */
  private async pass(person: Person, command: string, options: string[] = [], killAt = 0) {
    const before = filesOf(person);
    let requestsLeft = killAt;
    const url = await serve(async (request, response) => {
      const body = Buffer.concat(await request.toArray());
      const reply = await this.api.request(request.method ?? "", request.url ?? "", {
        body: body.length ? body : undefined,
      });
      if (--requestsLeft === 0) await program.stop("SIGKILL");
      response.writeHead(reply.status).end(reply.bytes);
    });
    const program = person.begin(command, ...options, "--url", url);
    const { status, stdout, stderr } = await program.finished();
    this.log.push(`${person.name}: ${command} ${options.join(" ")} gives ${status}\n${stdout}${stderr}`.trim());
    expect([0, 1, "SIGKILL"]).toContain(status);
    expect(stderr).not.toContain("backlot:");

    const commits = (await this.api.get("commits?limit=1000")).json.items;
    const recoverable = new Set([
      ...[...Object.values(contents(person.folder)), ...person.kept()].map(sha256),
      ...commits.flatMap(({ changes }) => changes.map((change) => change.sha256)),
    ]);
    const destroyed = Object.keys(before).filter((path) => !recoverable.has(sha256(before[path])));
    expect(destroyed, "versions that were replaced, with no copy anywhere").toEqual([]);
    const current = await this.currentWords();
    expect(
      [...this.required].filter((word) => !current.has(word)),
      "saves that were undone",
    ).toEqual([]);
  }

  /** Does what a careful person does about conflicts: puts both sides' words in the file, and confirms it. */
  private async settle(person: Person) {
    const { items } = JSON.parse((await person.backlot("status", "--json")).stdout);
    const [mine, theirs] = [contents(person.folder), await stored(this.api)];
    for (const { path, action } of items) {
      if (action !== "conflict" && action !== "left-out") continue;
      // The project may have the file under another name.
      const related = Object.values(theirs).filter((text) => wordsIn(text).includes(wordsIn(mine[path])[0]));
      person.save({ [path]: textOf(path, wordsIn(theirs[path], ...related, mine[path])) });
    }
    person.buffer = undefined;
    await this.pass(person, "sync", ["--prefer", "mine"]);
  }

  private async runGit(person: Person, ...words: string[]) {
    this.log.push(`${person.name}: git ${words.join(" ")}`);
    person.git(...words);
    // Taking back one's own work is a change like any other.
    const left = wordsIn(...Object.values(filesOf(person)));
    this.giveUp([...person.own].filter((word) => !left.includes(word)));
    person.buffer = undefined;
    await this.excuseLosses();
  }

  async step() {
    const person = this.pick(this.people);
    const files = filesOf(person);
    for (const [name, text] of Object.entries(files)) person.seen[name] = wordsIn(text, ...(person.seen[name] ?? []));
    const path = this.pick(Object.keys(files).filter((name) => name !== person.buffer?.path));
    const newPath = (like: string) => `f${this.log.length}.${like.split(".")[1]}`;
    const say = (text: string) => this.log.push(text);
    const actions: [number, () => unknown][] = [
      [8, () => path && this.save(person, path)],
      [2, () => this.save(person, newPath(this.pick([".json", ".txt"])))],
      [10, () => this.pass(person, "sync")],
      [3, () => this.pass(person, this.pick(["pull", "push"]))],
      [2, () => this.pass(person, "sync", [], 3 + this.below(3))],
      [2, () => this.settle(person)],
      [1, () => say(`${person.name}: git commit ${person.commits[person.commits.push(person.commit()) - 1]}`)],
      [1, () => this.runGit(person, "stash", "-u")],
      [1, () => this.runGit(person, "checkout", "-f", this.pick(person.commits))],
      [
        3,
        async () => {
          const { buffer } = person;
          person.buffer = buffer || !path ? undefined : { path, text: files[path] };
          say(`${person.name} ${buffer ? "uses the buffer of" : "opens"} ${buffer?.path ?? path}`);
          if (buffer) this.save(person, buffer.path, buffer.text);
          await this.excuseLosses();
        },
      ],
      [
        1,
        () => {
          if (!path) return;
          say(`${person.name} deletes ${path}`);
          person.remove(path);
          this.giveUp(person.seen[path]);
        },
      ],
      [
        1,
        () => {
          const to = path && newPath(path);
          if (!to || existsSync(join(person.folder, to))) return;
          say(`${person.name} renames ${path} to ${to}`);
          renameSync(join(person.folder, path), join(person.folder, to));
          // To rename an older version is to delete the newer one.
          this.giveUp(person.seen[path].filter((word) => !wordsIn(files[path]).includes(word)));
        },
      ],
      [
        1,
        async () => {
          const how = this.pick(["copy", "backup", "kill"] as const);
          say(`server: ${how}`);
          if (how === "kill") await this.server.kill().then(() => this.server.start());
          else this.restore = await savePoint(this.server, how);
        },
      ],
      [
        1,
        async () => {
          say("server: restored");
          await this.restore?.();
          await this.excuseLosses();
        },
      ],
    ];
    await this.pick(actions.flatMap(([weight, action]) => Array<() => unknown>(weight).fill(action)))();
  }

  /** Settles everything, after which all three agree and hold every word. */
  async finish() {
    for (const person of [...this.people, ...this.people]) await this.settle(person);
    const project = await stored(this.api);
    for (const person of this.people) {
      expect(await person.backlot("sync")).toMatchObject({ status: 0, stderr: "" });
      expect(contents(person.folder)).toEqual(project);
    }
    expect(wordsIn(...Object.values(project))).toEqual(expect.arrayContaining([...this.required]));
    expect(this.required.size).toBeGreaterThan(0);
  }
}

test.each(Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, i) => FIRST_SEED + i))(
  "edits, git, kills and restores lose nothing that was saved: seed %i",
  async (seed) => {
    const server = await Daemon.start();
    const studio = new Studio(server, seed * 7919);
    try {
      await studio.start();
      for (let step = 0; step < STEPS; step++) await studio.step();
      await studio.finish();
    } catch (error) {
      console.error(`Seed ${seed}:\n${studio.log.join("\n")}`);
      throw error;
    }
    await server.stop();
  },
);
