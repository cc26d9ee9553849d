// Here because it waits out a real timeout.
import { once } from "node:events";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { Peer, useDaemon } from "../api/support";
import { makeCertificate } from "../api/support/certificates";

const daemon = useDaemon({ flags: makeCertificate().flags });

test("a TLS handshake that stalls is ended, and an idle WebSocket is not", { timeout: 60_000 }, async () => {
  const api = await daemon.project();
  const editor = await Peer.join(api, "editor");
  const began = performance.now();
  const stalled = connect(Number(new URL(daemon.url).port), "127.0.0.1").resume();
  stalled.write(Buffer.from([22, 3, 1]));
  await once(stalled, "close");
  expect(performance.now() - began).toBeGreaterThan(9000);
  const seq = await api.store({ "a.txt": "a" });
  expect((await editor.next("commit")).seq).toBe(seq);
});
