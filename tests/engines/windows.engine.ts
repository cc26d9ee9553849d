// One file for Vitest, so that all share one Wine prefix, which is slow to make.
import "./windows/runtime";
import "./windows/link";
import "./windows/commands";
import "./windows/paths";
