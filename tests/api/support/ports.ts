import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { atEnd } from "./cleanup";

/**
 * A port on 127.0.0.1 that the kernel gives to nobody else until the test file ends, even while its server is down.
 * It is the local end of an idle connection. That doesn't listen, so a server with SO_REUSEADDR can bind the port too.
 */
export async function reservePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const accepted = once(server, "connection");
  const { port } = server.address() as AddressInfo;
  // Naming the local address makes it bind(), and Node sets SO_REUSEADDR for that.
  const holder = connect({ host: "127.0.0.1", port, localAddress: "127.0.0.1" });
  const [[otherEnd]] = await Promise.all([accepted, once(holder, "connect")]);
  server.close();
  atEnd(() => {
    holder.destroy();
    otherEnd.destroy();
  });
  return holder.localPort as number;
}
