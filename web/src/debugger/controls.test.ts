import { expect, test } from "vitest";
import { type Control, ControlQueue } from "./controls";

/** What reaches the game when all of `act` happens before its first answer. */
function delivered(act: (queue: ControlQueue) => void) {
  const sent: Control[] = [];
  return new Promise((resolve) => {
    const deliver = async (control: Control) => void sent.push(control);
    act(new ControlQueue(deliver, (unanswered) => unanswered.length === 0 && resolve(sent)));
  });
}

const step: Control = { action: "step", value: 1 };
const reset: Control = { action: "reset" };
const input = (name: string, value: number): Control => ({ action: "input", name, value });

test.each<[string, Control[], Control[]]>([
  ["every step counts", [step, step, step], [step, step, step]],
  [
    "each slider sends only its newest value",
    [input("x", 1), input("y", 1), input("x", 2), input("x", 3)],
    [input("x", 1), input("y", 1), input("x", 3)],
  ],
  ["a reset undoes what came before it", [input("x", 1), input("x", 2), reset], [input("x", 1), input("x", 2), reset]],
  ["a reset leaves what comes after it", [step, input("x", 1), reset, input("x", 2)], [step, reset, input("x", 2)]],
])("while a game is slow to answer, %s", async (_, given, wanted) => {
  const addAll = (queue: ControlQueue) => {
    for (const control of given) queue.add(control);
  };
  expect(await delivered(addAll)).toEqual(wanted);
});

test("what waited for one character does not go to the next", async () => {
  const sent = await delivered((queue) => {
    queue.add(step);
    queue.add(input("x", 1));
    queue.clear();
    queue.add(reset);
  });
  expect(sent).toEqual([step, reset]);
});
