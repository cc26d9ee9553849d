// A whole game on `ws` alone: one character that walks or stands, and can be debugged from any editor.
//
//   BACKLOT_TOKEN=... node examples/clients/game.mjs PROJECT
import { WebSocket } from "ws";

const { BACKLOT_URL = "http://127.0.0.1:7480", BACKLOT_TOKEN } = process.env;
const project = process.argv[2] ?? "demo";
const headers = { authorization: `Bearer ${BACKLOT_TOKEN}` };
const STEP_SECONDS = 1 / 30;

/** @type {WebSocket} */
let socket;
/** The commit that a new connection resumes from. @type {string | undefined} */
let known;
let isWatched = false;
let step = 0;

/** @param {object} message */
const send = (message) => socket.send(JSON.stringify(message));

/** @param {any} message */
function receive(message) {
  switch (message.type) {
    case "welcome":
      known ??= message.commit;
      console.log(`playing as ${message.id}`);
      // The server forgets a game with its connection, so each one starts by saying what is there.
      send({ type: "instance.added", instance: "hero", graph: "walker" });
      send({
        type: "weapon.attached",
        instance: "hero",
        weapon: "sword",
        slot: "rightHand",
        posture: "held",
        attachmentPoint: "hand.r",
      });
      break;
    case "commit":
    case "reset":
      // A real game would GET each changed file here, or after a reset compare the manifest with what it has.
      for (const { op, path } of message.changes ?? []) console.log(`${message.seq}: ${op} ${path}`);
      known = message.commit;
      send({ type: "applied", seq: message.seq });
      break;
    case "debugger.attached":
    case "debugger.detached":
      isWatched = message.type === "debugger.attached";
      break;
    case "error":
      console.error(message.message);
  }
}

function connect() {
  socket = new WebSocket(`${BACKLOT_URL.replace(/^http/, "ws")}/api/v1/live`, "backlot.v1", { headers });
  socket.on("open", () => send({ type: "hello", role: "game", project, name: "Tiny game", known }));
  socket.on("message", (data) => receive(JSON.parse(data.toString())));
  socket.on("error", (error) => console.error(error.message));
  socket.on("close", () => {
    isWatched = false;
    setTimeout(connect, 500);
  });
}

function update() {
  const time = ++step * STEP_SECONDS;
  const speed = Math.max(0, Math.sin(time));
  const state = speed > 0 ? "walk" : "idle";
  const active = [{ path: `root/${state}`, weight: 1, phase: time % 1, clips: [{ slot: state, weight: 1 }] }];
  if (isWatched) send({ type: "frame", instance: "hero", step, time, inputs: { speed }, active, events: [] });
}

connect();
setInterval(update, STEP_SECONDS * 1000);
