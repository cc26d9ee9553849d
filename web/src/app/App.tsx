import "./app.css";
import type { ReactNode } from "react";
import { useRoute } from "../session/route";
import { useSession } from "../session/session";
import { Dialogs } from "../ui/Dialog";
import { Toasts } from "../ui/Toast";
import { Workspace } from "../workspace/Workspace";
import { Projects } from "./Projects";
import { SignIn } from "./SignIn";

export function App(): ReactNode {
  const { isKnown, identity } = useSession();
  const project = useRoute((route) => route.project);
  const branch = useRoute((route) => route.branch);
  if (!isKnown) return null;
  return (
    <>
      {!identity ? <SignIn /> : project ? <Workspace project={project} branch={branch} /> : <Projects />}
      <Dialogs />
      <Toasts />
    </>
  );
}
