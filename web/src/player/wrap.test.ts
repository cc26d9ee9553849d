import { expect, test } from "vitest";
import { wrap } from "./wrap";

const within = (most: number) => (line: string) => [...line].length <= most;

test("lines break between words, and within one that is too long", () => {
  expect(wrap(" Halt!  Who goes\nthere?", within(9))).toEqual(["Halt! Who", "goes", "there?"]);
  expect(wrap("abcdefgh", within(3))).toEqual(["abc", "def", "gh"]);
  expect(wrap("", within(3))).toEqual([]);
});

test("Japanese breaks too, and no line starts with a closing mark or ends with an opening one", () => {
  const text = "止まれ、そこを行くのは誰だ。「通行証」を見せなさい。今夜は門を開けられません。";
  for (const most of [6, 7, 8, 12]) {
    const lines = wrap(text, within(most));
    expect(lines.join("")).toBe(text);
    expect(lines.filter((line) => !within(most)(line) || /^[、。」]|「$/.test(line))).toEqual([]);
  }
});
