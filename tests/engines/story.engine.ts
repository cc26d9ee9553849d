import { test } from "vitest";
import { startNativeGame, tellStory } from "./story";

test("the story passes on the POSIX host", () => tellStory(startNativeGame));
