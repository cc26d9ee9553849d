import { Quaternion as BabylonQuaternion } from "@babylonjs/core/Maths/math.vector";
import { Euler, Quaternion } from "three";
import { expect, test } from "vitest";
import { rotationOf } from "../../runtime/placement";
import { startRuntime } from "../../runtime/runtime";
import { anglesOf } from "./transform";

await startRuntime();

const ANGLES = [
  [10, 20, 30],
  [-170, 61, 205],
  [400, -95, 120],
  [35, 50, 90],
  [35, 50, -90],
  [0, 0, 180],
];

test.each(ANGLES)("%d, %d, %d turn as three.js's YZX does, and come back as they were", (x, y, z) => {
  const expected = new Quaternion().setFromEuler(new Euler(...[x, y, z].map((each) => (each * Math.PI) / 180), "YZX"));
  const rotation = BabylonQuaternion.FromArray(rotationOf([x, y, z]));
  expect(rotation.asArray()).toEqual(expected.toArray().map((each) => expect.closeTo(each, 6)));
  expect(anglesOf(rotation, [x, y - 3, z + 3])).toEqual([x, y, z].map((each) => expect.closeTo(each, 2)));
});
