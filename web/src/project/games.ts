// The running games, their characters and their weapon events, as the live connection tells of them.
import { create } from "zustand";
import { type MessageOf, onMessage, useConnection } from "../api/live";
import { MAIN } from "../session/main-branch";
import { stemOf } from "./paths";
import { useProject } from "./project";

export interface Instance extends MessageOf<"instance.added"> {
  /** By slot. */
  weapons: Record<string, MessageOf<"weapon.attached">>;
  controls?: MessageOf<"controls">;
  /** The names of those who debug it, by their connection. */
  watchers: Record<string, string>;
}

export interface Game {
  id: string;
  name: string;
  /** Its name, with its id when another game has that name. */
  label: string;
  features: string[];
  isPreview: boolean;
  /** The one that `applied` is a commit of. */
  branch: string;
  /** Who gave it that branch, when that is not its own. */
  lentBy?: string;
  applied?: number;
  /** How often it has taken files. Two releases can have one commit, so `applied` may stay the same. */
  updates: number;
  rejected?: MessageOf<"rejected">;
  trial?: MessageOf<"trial">;
  instances: Map<string, Instance>;
}

export type WeaponEvent = MessageOf<"weapon.attached" | "weapon.detached" | "weapon.failed"> & {
  number: number;
  heard: Date;
};

const games = new Map<string, Game>();
let events: WeaponEvent[] = [];
let isDue = false;

export const useGames = create<ReadonlyMap<string, Game>>(() => new Map());
/** The last few, newest first. */
export const useWeaponEvents = create<WeaponEvent[]>(() => []);

/** The games, previews aside, that answer a kind of request. */
export const gamesThat = (all: ReadonlyMap<string, Game>, feature?: string): Game[] =>
  [...all.values()].filter((game) => !game.isPreview && (!feature || game.features.includes(feature)));

/** A crowd sends thousands of messages at once, so the page hears of them at most twenty times a second. */
function publishSoon(): void {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    events = events.slice(-200);
    useGames.setState(new Map([...games].map(([id, game]) => [id, { ...game }])), true);
    useWeaponEvents.setState(events.toReversed(), true);
  }, 50);
}

function changeGame(id: string | undefined, change: (game: Game) => unknown): void {
  const game = games.get(id ?? "");
  if (game) change(game);
  publishSoon();
}

function changeInstance(
  message: { game?: string; instance: string },
  change: (old: Instance) => Partial<Instance>,
): void {
  changeGame(message.game, ({ instances }) => {
    const old = instances.get(message.instance);
    if (old) instances.set(message.instance, { ...old, ...change(old) });
  });
}

const without = <Value>(record: Record<string, Value>, key: string): Record<string, Value> =>
  Object.fromEntries(Object.entries(record).filter(([each]) => each !== key));

onMessage("game.joined", ({ game: id, name, features = [], previewOf, branch = MAIN, lentBy }) => {
  const label = [...games.values()].some((other) => other.label === name) ? `${name} (${id})` : name;
  games.set(id, {
    id,
    name,
    label,
    features,
    branch,
    lentBy,
    updates: 0,
    isPreview: previewOf !== undefined,
    instances: new Map(),
  });
  publishSoon();
});
onMessage("game.branch", ({ game, branch = MAIN, lentBy }) =>
  changeGame(game, (each) => Object.assign(each, { branch, lentBy, applied: undefined, rejected: undefined })),
);
onMessage("game.left", ({ game }) => changeGame(game, () => games.delete(game)));
onMessage("applied", ({ game, seq }) =>
  changeGame(game, (each) => Object.assign(each, { applied: seq, updates: each.updates + 1, rejected: undefined })),
);
onMessage("rejected", (rejected) => changeGame(rejected.game, (game) => Object.assign(game, { rejected })));
onMessage("trial", (trial) =>
  changeGame(trial.game, (game) => Object.assign(game, { trial: trial.paths.length ? trial : undefined })),
);
onMessage("instance.added", (added) =>
  changeGame(added.game, ({ instances }) => {
    const { weapons = {}, watchers = {}, controls } = instances.get(added.instance) ?? {};
    instances.set(added.instance, { ...added, weapons, watchers, controls });
  }),
);
onMessage("instance.removed", ({ game, instance }) => changeGame(game, ({ instances }) => instances.delete(instance)));
onMessage("controls", (controls) => changeInstance(controls, () => ({ controls })));
onMessage("debugger.attached", (message) =>
  changeInstance(message, ({ watchers }) => ({ watchers: { ...watchers, [message.editor]: message.name } })),
);
onMessage("debugger.detached", (message) =>
  changeInstance(message, ({ watchers }) => ({ watchers: without(watchers, message.editor) })),
);

for (const type of ["weapon.attached", "weapon.detached", "weapon.failed"] as const)
  onMessage(type, (message) => {
    const slot = message.slot ?? "rightHand";
    events.push({ ...message, slot, number: (events.at(-1)?.number ?? 0) + 1, heard: new Date() });
    changeInstance(message, ({ weapons }) => {
      if (message.type === "weapon.attached") return { weapons: { ...weapons, [slot]: message } };
      return message.type === "weapon.detached" ? { weapons: without(weapons, slot) } : {};
    });
  });

useConnection.subscribe(({ id }) => {
  if (id) return;
  games.clear();
  publishSoon();
});

/** The file of the graph that an instance runs. A game without the link library may give only its name. */
export function graphPathOf({ path, graph }: Instance): string | undefined {
  const { files } = useProject.getState();
  if (files.has(path ?? graph)) return path ?? graph;
  return [...files.values()].find((file) => file.kind === "graphs" && stemOf(file.path) === graph)?.path;
}
