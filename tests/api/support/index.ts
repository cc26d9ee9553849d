export { Client, type Reply, type RequestOptions } from "./client";
export { corpus, hasCorpus } from "./corpus";
export { ADMIN_TOKEN, Daemon, type DaemonOptions, useDaemon } from "./daemon";
export { ROOT, temporaryFolder, writeFiles } from "./folders";
export { type Message, Peer } from "./peer";
export { Program, type ProgramOptions, run, start } from "./program";
export { PATIENCE, waitFor } from "./wait";
