// A pointer says where a value is now. Its identity stays the same while it is moved, renamed or edited.
// Files hold no such thing, so ids are kept beside the lists and objects that have been asked about, and handed on
// from each version to the next. Undo brings back an old version, and with it the ids that it had.
import { below, type Json, type JsonObject, keysOf, memberOf, valueAt } from "./json";
import { type Member, matchItems, matchMembers } from "./matching";

type Holder = Json[] | JsonObject;

/** The ids of one holder's members. A member of an object has its first name for an id, unless that is taken. */
class Ids {
  readonly byKey = new Map<string, string>();
  readonly keys = new Map<string, string>();

  set(key: string, id: string): void {
    this.byKey.set(key, id);
    this.keys.set(id, key);
  }
}

const known = new WeakMap<Holder, Ids>();
let lastId = 0;
/** No key of a file is expected to start with this. */
const MADE_UP = "\0";

const isHolder = (value: Json | undefined): value is Holder => typeof value === "object" && value !== null;
const membersOf = (holder: Holder): Member[] => Object.entries(holder).map(([key, value]) => ({ key, value }));

/** Gives an id to each member that `ids` lacks. */
function complete(holder: Holder, ids: Ids): Ids {
  for (const key of Object.keys(holder))
    if (!ids.byKey.has(key)) ids.set(key, Array.isArray(holder) || ids.keys.has(key) ? `${MADE_UP}${++lastId}` : key);
  known.set(holder, ids);
  return ids;
}

const idsOf = (holder: Json | undefined): Ids | undefined =>
  isHolder(holder) ? (known.get(holder) ?? complete(holder, new Ids())) : undefined;

/** A value that is not there yet has one too, as a field needs it before its first key is typed. */
export function identityIn(root: Json | undefined, pointer: string): string {
  let [holder, identity] = [root, ""];
  for (const key of keysOf(pointer)) {
    identity = below(identity, idsOf(holder)?.byKey.get(key) ?? key);
    holder = memberOf(holder, key);
  }
  return identity;
}

/** Undefined when it was in an item of a list that is gone, or another value has taken its name. */
export function pointerIn(root: Json | undefined, identity: string): string | undefined {
  let [holder, pointer] = [root, ""];
  for (const id of keysOf(identity)) {
    const key = idsOf(holder)?.keys.get(id) ?? id;
    if (key.startsWith(MADE_UP) || (idsOf(holder)?.byKey.get(key) ?? id) !== id) return undefined;
    pointer = below(pointer, key);
    holder = memberOf(holder, key);
  }
  return pointer;
}

/** Where a value of `before` is in `after`, or undefined if it was deleted. A pointer to nothing stays as it is. */
export function followPointer(
  before: Json | undefined,
  after: Json | undefined,
  pointer: string,
  isOwn: boolean,
): string | undefined {
  const identity = identityIn(before, pointer);
  carryIds(before, after, isOwn);
  const now = pointerIn(after, identity);
  const isDeleted = now === undefined || (valueAt(after, now) === undefined && valueAt(before, pointer) !== undefined);
  return isDeleted ? undefined : now;
}

/** The members that differ, if none has come, gone or moved. It spares a long table the matching of all its rows. */
function keysEditedInPlace(before: Holder, after: Holder): string[] | undefined {
  const edited: string[] = [];
  if (Array.isArray(before) && Array.isArray(after)) {
    for (let index = 0; index < after.length; index++) if (before[index] !== after[index]) edited.push(`${index}`);
    return before.length === after.length && edited.length <= 1 ? edited : undefined;
  }
  const keys = Object.keys(after);
  for (const key of keys) {
    const was = memberOf(before, key);
    if (was === undefined) return undefined;
    if (was !== (after as JsonObject)[key]) edited.push(key);
  }
  return keys.length === known.get(before)?.byKey.size ? edited : undefined;
}

/** Hands the ids in one version of a document on to the next. `isOwn` says that the user's edit made it. */
export function carryIds(before: Json | undefined, after: Json | undefined, isOwn: boolean): void {
  if (before === after || !isHolder(before) || !isHolder(after)) return;
  const old = known.get(before);
  if (!old || Array.isArray(before) !== Array.isArray(after)) return;
  let ids = known.get(after);
  const edited = (ids ? ids === old : isOwn) ? keysEditedInPlace(before, after) : undefined;
  if (edited) {
    known.set(after, old);
    for (const key of edited) carryIds(memberOf(before, key), memberOf(after, key), isOwn);
    return;
  }
  if (!ids) {
    ids = new Ids();
    const match = Array.isArray(after) ? matchItems : matchMembers;
    for (const [next, was] of match(membersOf(before), membersOf(after), isOwn))
      ids.set(next.key, old.byKey.get(was.key) as string);
    complete(after, ids);
  }
  for (const [id, key] of ids.keys) {
    const was = old.keys.get(id);
    if (was !== undefined) carryIds(memberOf(before, was), memberOf(after, key), isOwn);
  }
}
