// The tabs that are not files, by their names in the address.
import {
  BookOpen,
  Bug,
  Gamepad2,
  GitBranch,
  GitPullRequest,
  History,
  House,
  Inbox,
  KeyRound,
  type LucideIcon,
  Rocket,
  Server,
  ShieldCheck,
  TriangleAlert,
  Users,
  Webhook,
} from "lucide-react";
import { type ComponentType, lazy } from "react";
import { useProject } from "../project/project";
import { useSession } from "../session/session";
import Welcome from "./Welcome";

interface Page {
  title: string;
  icon: LucideIcon;
  view: ComponentType;
  /** It is at the bottom of the rail. */
  isLow?: boolean;
  /** Whether it is of any use to the user. The server decides what they may do. */
  isOffered?: () => boolean;
}

const runsServer = (): boolean => useSession.getState().identity?.role === "admin";
const runsProject = (): boolean => useProject.getState().role === "admin";
const hasTokens = (): boolean => runsServer() || Boolean(useSession.getState().identity?.account);

export const PAGES = new Map<string, Page>([
  ["welcome", { title: "Welcome", icon: House, view: Welcome }],
  ["problems", { title: "Problems", icon: TriangleAlert, view: lazy(() => import("./Problems")) }],
  ["history", { title: "History", icon: History, view: lazy(() => import("./History")) }],
  ["branches", { title: "Branches", icon: GitBranch, view: lazy(() => import("./Branches")) }],
  ["proposals", { title: "Proposals", icon: GitPullRequest, view: lazy(() => import("./Proposals")) }],
  ["games", { title: "Games", icon: Gamepad2, view: lazy(() => import("./Games")) }],
  ["captures", { title: "Captures", icon: Bug, view: lazy(() => import("./Captures")) }],
  ["releases", { title: "Releases", icon: Rocket, view: lazy(() => import("./Releases")) }],
  ["drafts", { title: "Drafts and locks", icon: Inbox, view: lazy(() => import("./Drafts")) }],
  ["people", { title: "People", icon: Users, view: lazy(() => import("./People")), isLow: true }],
  [
    "tokens",
    { title: "Tokens", icon: KeyRound, view: lazy(() => import("./Tokens")), isLow: true, isOffered: hasTokens },
  ],
  [
    "protection",
    {
      title: "Protection",
      icon: ShieldCheck,
      view: lazy(() => import("./Protection")),
      isLow: true,
      isOffered: runsProject,
    },
  ],
  [
    "webhooks",
    { title: "Webhooks", icon: Webhook, view: lazy(() => import("./Webhooks")), isLow: true, isOffered: runsProject },
  ],
  [
    "server",
    { title: "Server", icon: Server, view: lazy(() => import("./Server")), isLow: true, isOffered: runsServer },
  ],
  ["api", { title: "API reference", icon: BookOpen, view: lazy(() => import("./ApiReference")), isLow: true }],
]);

export const visiblePages = (): [string, Page][] => [...PAGES].filter(([, { isOffered }]) => isOffered?.() ?? true);
