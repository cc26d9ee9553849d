import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { atEnd } from "./cleanup";
import { ROOT } from "./folders";
import { waitFor } from "./wait";

export interface ProgramOptions {
  /** Added to the tests' own environment, from which every BACKLOT_ variable is taken out. */
  env?: Record<string, string | undefined>;
  cwd?: string;
}

/** Where the programs under test are. */
export const BUILD = join(ROOT, process.env.BACKLOT_TEST_BUILD ?? "build/sanitized");

/** Keeps the logins of whoever runs the tests out of them. */
const NO_LOGINS = join(BUILD, "no-configuration");
const SANITIZER_REPORT = /Sanitizer|runtime error:/;

/** A child process. A sanitizer's report fails the test, and one still running when the test file ends is stopped. */
export class Program {
  stdout = "";
  stderr = "";
  /** The exit status, or the signal that ended it. Undefined while it runs. */
  status: number | string | undefined;
  readonly child: ChildProcessWithoutNullStreams;

  constructor(
    readonly name: string,
    args: string[],
    { env, cwd }: ProgramOptions,
  ) {
    const inherited = Object.entries(process.env).filter(([key]) => !key.startsWith("BACKLOT_"));
    this.child = spawn(resolve(join(BUILD, "bin"), name), args, {
      cwd,
      env: {
        ...Object.fromEntries(inherited),
        UBSAN_OPTIONS: "print_stacktrace=1",
        XDG_CONFIG_HOME: NO_LOGINS,
        ...env,
      },
    });
    this.child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.child.on("error", (error) => (this.stderr += error.message));
    this.child.on("close", (code, signal) => (this.status = code ?? signal ?? "unknown"));
    atEnd(() => this.stop().finally(() => this.child.kill("SIGKILL")));
  }

  private describe() {
    return `${this.name}, which printed:\n${this.stdout.slice(-4000)}\n${this.stderr.slice(-8000)}`;
  }

  /** Waits for a match in what it has printed to `stream`, from the character `from` on. */
  waitForOutput(pattern: RegExp, { stream = "stdout" as "stdout" | "stderr", from = 0 } = {}) {
    return waitFor(
      () => `${pattern} from ${this.describe()}`,
      () => {
        const match = pattern.exec(this[stream].slice(from));
        if (!match && this.status !== undefined) throw new Error(`No ${pattern} came from ${this.describe()}`);
        return match;
      },
    );
  }

  /** Waits for it to end. */
  async finished() {
    await waitFor(
      () => `the end of ${this.describe()}`,
      () => this.status !== undefined,
    );
    if (SANITIZER_REPORT.test(this.stderr)) throw new Error(`A sanitizer stopped ${this.describe()}`);
    return { status: this.status, stdout: this.stdout, stderr: this.stderr };
  }

  /** Sends a signal, unless it has ended, and waits for it to end. */
  stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.status === undefined) this.child.kill(signal);
    return this.finished();
  }
}

/** Starts a program of build/sanitized/bin, or any other by its absolute path. */
export function start(name: string, args: string[] = [], options: ProgramOptions = {}) {
  return new Program(name, args, options);
}

/** Runs such a program to its end, and gives `{status, stdout, stderr}`. */
export function run(name: string, args: string[] = [], options: ProgramOptions = {}) {
  const program = start(name, args, options);
  program.child.stdin.end();
  return program.finished();
}
