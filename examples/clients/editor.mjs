// A whole editor on `ws` alone: it attaches to every character in a project, and prints what changes.
//
//   BACKLOT_TOKEN=... node examples/clients/editor.mjs PROJECT
import { WebSocket } from "ws";

const { BACKLOT_URL = "http://127.0.0.1:7480", BACKLOT_TOKEN } = process.env;
const project = process.argv[2] ?? "demo";
const socket = new WebSocket(`${BACKLOT_URL.replace(/^http/, "ws")}/api/v1/live`, "backlot.v1", {
  headers: { authorization: `Bearer ${BACKLOT_TOKEN}` },
});

/** The states last printed, by game and instance. @type {Map<string, string>} */
const shown = new Map();

/** @param {object} message */
const send = (message) => socket.send(JSON.stringify(message));

/** @type {Record<string, (message: any) => void>} */
const handlers = {
  "game.joined": ({ game, name }) => console.log(`${game} is ${name}`),
  "game.left": ({ game }) => console.log(`${game} left`),
  "instance.added": ({ game, instance }) => send({ type: "attach", game, instance }),
  "weapon.attached": ({ game, instance, weapon, slot }) => console.log(`${game} ${instance} has ${weapon} in ${slot}`),
  commit: ({ seq, changes }) => console.log(`commit ${seq} changes ${changes.length} of the files`),
  applied: ({ game, seq }) => console.log(`${game} runs commit ${seq}`),
  error: ({ message }) => console.error(message),
  frame({ game, instance, active = [] }) {
    const who = `${game} ${instance}`;
    const states = active.map((/** @type {any} */ node) => node.path ?? node).join(" + ");
    if (shown.get(who) !== states) console.log(`${who} is in ${states}`);
    shown.set(who, states);
  },
};

socket.on("open", () => send({ type: "hello", role: "editor", project, name: "Tiny editor" }));
socket.on("message", (data) => {
  const message = JSON.parse(data.toString());
  handlers[message.type]?.(message);
});
socket.on("error", (error) => {
  console.error(error.message);
  process.exitCode = 1;
});
