import { readFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { ROOT, writeFiles } from "./folders";
import { reservePort } from "./ports";
import { start } from "./program";
import { waitFor } from "./wait";

/** Debian's nginx, which `make` unpacks, with `site` as its only one. */
export function startNginx(site: string, log = "off") {
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  const format = "log_format short '$status $uri $http_authorization';";
  const main = `daemon off; pid pid; user ${userInfo().username}; events {} http { ${format} access_log ${log}; ${folders.join(" ")} include site; }`;
  const folder = writeFiles({ main, site });
  start(join(ROOT, "build/servers/usr/sbin/nginx"), ["-p", folder, "-c", "main", "-e", "stderr"]);
  return folder;
}

/** Serves a published folder by deploy/nginx-published.conf. `requests()` gives "STATUS PATH AUTHORIZATION" for each so far. */
export async function servePublished(root: string) {
  const port = await reservePort();
  const site = readFileSync(join(ROOT, "deploy/nginx-published.conf"), "utf8")
    .replace("listen 80", `listen 127.0.0.1:${port}`)
    .replace("/srv/backlot-published", root);
  const log = join(startNginx(site, "log short"), "log");
  const url = `http://127.0.0.1:${port}`;
  await waitFor("nginx", () => fetch(url).catch(() => false));
  const requests = () =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter((line) => / \/\w+\//.test(line));
  return { url, requests };
}
