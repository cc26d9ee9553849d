import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "./folders";

/** Every certificate made so far. Client and Peer trust these, and no others. */
export const trusted: Buffer[] = [];

/** A self-signed certificate that lasts 30 days, with the flags that serve it. */
export function makeCertificate(name = "IP:127.0.0.1", keyType = "ec -pkeyopt ec_paramgen_curve:P-256") {
  const folder = temporaryFolder();
  const words = `req -x509 -newkey ${keyType} -nodes -keyout key -out cert -subj /CN=test-${trusted.length} -addext subjectAltName=${name}`;
  execFileSync("openssl", words.split(" "), { cwd: folder, stdio: "ignore" });
  const [file, keyFile] = [join(folder, "cert"), join(folder, "key")];
  const cert = readFileSync(file);
  trusted.push(cert);
  return { file, keyFile, cert, key: readFileSync(keyFile), flags: ["--tls-certificate", file, "--tls-key", keyFile] };
}
