import { Check, ChevronDown, GitBranch, GitBranchPlus } from "lucide-react";
import type { ReactNode } from "react";
import { loadBranches, useBranches } from "../project/branches";
import { useChanges } from "../project/changes";
import { mayWrite, useMayWrite, useProject } from "../project/project";
import { loadProtection, useProtection } from "../project/protection";
import { go, hrefOnBranch, MAIN } from "../session/route";
import { attempt } from "../ui/attempt";
import { Button } from "../ui/Button";
import { useLoad } from "../ui/Loaded";
import { type Command, Menu } from "../ui/Menu";
import { Notice } from "../ui/Notice";

const MOST_LISTED = 12;
const actions = () => import("../pages/branch-actions");

export function branchCommands(): Command[] {
  const { branch } = useProject.getState();
  const isDisabled = !mayWrite();
  const ofBranch: Command[] = [
    { label: "Take main's changes", isDisabled, run: async () => (await actions()).update(branch) },
    { label: "Propose…", isDisabled, run: async () => (await import("../pages/propose")).askToPropose(branch) },
    {
      label: "Merge into main…",
      isDisabled: isDisabled || useProtection.getState().proposals,
      run: async () => (await actions()).askToMerge(branch),
    },
    { label: "Delete this branch…", isDisabled, run: async () => (await actions()).askToDelete(branch) },
  ];
  return [
    { label: "New branch…", icon: GitBranchPlus, isDisabled, run: async () => (await actions()).askToCreate() },
    ...(branch === MAIN ? [] : ofBranch),
  ];
}

export function BranchSwitch(): ReactNode {
  const branch = useProject((project) => project.branch);
  const newest = useBranches().toSorted((a, b) => b.created.localeCompare(a.created));
  const names = [...new Set([MAIN, branch, ...newest.map(({ name }) => name)])].slice(0, MOST_LISTED);
  const switches = names.map((name) => ({
    label: name,
    icon: name === branch ? Check : GitBranch,
    run: () => location.assign(hrefOnBranch(name)),
  }));
  const all = { label: "All branches", run: () => go("branches") };
  return (
    <Menu groups={() => [switches, branchCommands(), [all]]} onOpen={() => attempt(loadBranches)}>
      <Button icon={GitBranch} className="button branch-switch" aria-label={`Branch: ${branch}`}>
        <span className="clip">{branch}</span> <ChevronDown aria-hidden />
      </Button>
    </Menu>
  );
}

/** Tells those who could otherwise save, before they try. */
export function ProtectedNotice(): ReactNode {
  const isWriter = useMayWrite();
  const isOnMain = useProject(({ branch }) => branch === MAIN);
  const isProtected = useProtection(({ proposals }) => proposals);
  useLoad(loadProtection, [useChanges("protection")]);
  return (
    isWriter &&
    isOnMain &&
    isProtected && (
      <Notice tone="info" actions={<Button onClick={async () => (await actions()).askToCreate()}>New branch</Button>}>
        Main is protected: it changes only through proposals. A new branch can take your unsaved work along.
      </Notice>
    )
  );
}
