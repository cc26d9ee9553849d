// The page's one instance of the runtime. Only code that loads on demand may import it, so the first screen doesn't wait.
import { Runtime } from "backlot/runtime";

export const runtime = await Runtime.create();
