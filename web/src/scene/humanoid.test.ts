import { expect, test } from "vitest";
import { mapBones, withJoint } from "./humanoid";

const found = { spine: "A", chest: "B", head: "H" };

test("a joint that is given to one bone leaves the bone that it was found to be", () => {
  const shown = mapBones(found, { chest: "A", head: null }).map(({ name, joint, state }) => [name, joint, state]);
  expect(shown).toEqual(
    expect.arrayContaining([
      ["spine", undefined, "unused"],
      ["chest", "A", "given"],
      ["head", undefined, "missing"],
    ]),
  );
});

test("the side file holds only what differs, and no joint twice", () => {
  expect(withJoint(found, {}, "chest", "C")).toEqual({ chest: "C" });
  expect(withJoint(found, { chest: "C" }, "chest", "B")).toEqual({});
  expect(withJoint(found, { chest: "C" }, "neck", "C")).toEqual({ chest: null, neck: "C" });
  expect(withJoint(found, { neck: "C" }, "chest", "C")).toEqual({ chest: "C" });
  expect(withJoint(found, { neck: "C" }, "neck", null)).toEqual({});
  expect(withJoint(found, { neck: null }, "chest", null)).toEqual({ neck: null, chest: null });
});
