import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/layout.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { startSession } from "./session/session";

void startSession();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
