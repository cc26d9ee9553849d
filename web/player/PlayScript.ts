// A script for a Babylon.js Editor project. Copy it into src/, fill in the fields, and attach it to an empty node.
// The play is staged at that node, with one of its units to a metre: scale it by 100 in a scene of centimetres.
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode";
import { PlayController, ServerSource } from "backlot-player";

export default class PlayScript {
  url = "http://127.0.0.1:7480";
  project = "demo";
  play = "gate";
  /** Whoever has the game can read it, so give it only a viewer's role in this one project. */
  token = "";
  /** False keeps the scene's own camera. */
  takesCamera = true;
  controller?: PlayController;

  constructor(readonly node: TransformNode) {}

  async onStart(): Promise<void> {
    const source = new ServerSource(this);
    const controller = new PlayController(this.node.getScene(), source, { loadsSet: false });
    this.controller = controller;
    controller.root.parent = this.node;
    controller.takesCamera = this.takesCamera;
    controller.onEnd.add(() => {
      controller.takesCamera = false;
    });
    await controller.load(await source.cues(this.play));
    for (const notice of controller.notices) console.warn(notice);
    if (controller.isReady) controller.play();
  }

  async onStop(): Promise<void> {
    await this.controller?.dispose();
  }
}
