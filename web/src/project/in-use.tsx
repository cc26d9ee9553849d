import { isRefusal } from "../api/client";
import { ask } from "../ui/Dialog";

function askToForce(paths: string[], action: string, submit: () => Promise<unknown>): Promise<boolean> {
  const text = (
    <>
      <p>These would lose a file that they use:</p>
      {paths.slice(0, 20).map((path) => (
        <code key={path}>{path}</code>
      ))}
      {paths.length > 20 && <p>and {paths.length - 20} more.</p>}
    </>
  );
  return ask({ title: "It is in use", text, action, isDangerous: true, submit });
}

/** Runs a write, and again with force if the user agrees to leave other files without one that they use. */
export async function unlessInUse(action: string, write: (force?: boolean) => Promise<unknown>): Promise<boolean> {
  try {
    await write();
    return true;
  } catch (fault) {
    if (!isRefusal(fault, "in-use")) throw fault;
    return askToForce(fault.problem.usedBy ?? [], action, () => write(true));
  }
}
