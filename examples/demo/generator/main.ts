// Writes the demo's models, clips, sprites and sounds: npx tsx examples/demo/generator/main.ts [FOLDER]
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { NodeIO } from "@gltf-transform/core";
import { arsenalFiles } from "./arsenal";
import { mannequinGlb, mannequinVrm, vrma } from "./mannequin";
import { barrel, crate, lampPost, pistol, sword } from "./props";
import { gate, scene } from "./set";

const blink = Array.from({ length: 25 }, (_, i) => (i === 18 ? 1 : 0));

const files = {
  "models/mannequin.glb": mannequinGlb(),
  "models/mannequin.vrm": mannequinVrm(),
  "models/sword.glb": scene(["Sword", sword(), [0, 0, 0]]),
  "models/pistol.glb": scene(["Pistol", pistol(), [0, 0, 0]]),
  "models/crate.glb": scene(["Crate", crate(), [0, 0, 0]]),
  "models/barrel.glb": scene(["Barrel", barrel(), [0, 0, 0]]),
  "models/lamp_post.glb": scene(["LampPost", lampPost(), [0, 0, 0]]),
  "models/gate.glb": gate(),
  "clips/idle.vrma": vrma("idle", { expressions: { blink } }),
  "clips/walk.vrma": vrma("walk", { travels: true }),
  "clips/walkInPlace.vrma": vrma("walk"),
  "clips/talk.vrma": vrma("talk", { expressions: { blink } }),
  "clips/wave.vrma": vrma("wave", { expressions: { happy: [0, 1, 1, 1, 1, 0] } }),
  "clips/slash.vrma": vrma("slash"),
};

const folder = process.argv[2] ?? fileURLToPath(new URL("../project", import.meta.url));
for (const [path, document] of Object.entries(files)) {
  const root = document.getRoot();
  root.getAsset().generator = "Backlot's demo generator";
  // The writer leaves out an extension that is not registered with it.
  const extensions = root.listExtensionsUsed().map((extension) => extension.constructor);
  const io = new NodeIO().registerExtensions(extensions as Parameters<NodeIO["registerExtensions"]>[0]);
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), await io.writeBinary(document));
}

for (const [path, content] of Object.entries(arsenalFiles())) {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), content);
}
