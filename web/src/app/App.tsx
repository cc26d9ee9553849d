import "./app.css";
import type { ReactNode } from "react";
import { Dialogs } from "../ui/Dialog";
import { Toasts } from "../ui/Toast";
import { Workspace } from "../workspace/Workspace";
import { Projects } from "./Projects";
import { useRoute } from "./route";
import { SignIn } from "./SignIn";
import { useSession } from "./session";

export function App(): ReactNode {
  const { isKnown, identity } = useSession();
  const project = useRoute((route) => route.project);
  if (!isKnown) return null;
  return (
    <>
      {!identity ? <SignIn /> : project ? <Workspace project={project} /> : <Projects />}
      <Dialogs />
      <Toasts />
    </>
  );
}
