import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const wholeNatsMessages = /^H?(?:PUB|MSG) qualm\..*\}\r\n$/s;
const append = 'insert into "qualm_events"';

/** Stands between the workers and one of the suite's own servers. */
export class Wire {
  /** The server's URL or address, through the proxy. */
  address: string;
  delayMs = 0;
  doublesMessages = false;
  /** Cuts the connection of the next append of this type, between its commit and its acknowledgement. */
  losesAcknowledgementOf: string | undefined;
  /** How often it has delayed, doubled or lost something. */
  meddled = 0;

  static async to(address: string): Promise<Wire> {
    const wire = new Wire();
    const [loopback, port] = /127\.0\.0\.1:(\d+)/.exec(address);
    const server = createServer({ noDelay: true }, (client) =>
      wire.#join(client, connect({ host: "127.0.0.1", port: Number(port), noDelay: true })),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    wire.address = address.replace(loopback, `127.0.0.1:${server.address().port}`);
    return wire;
  }

  #join(client: Socket, server: Socket): void {
    client.on("data", (chunk) => {
      const type = this.losesAcknowledgementOf;
      if (!type || !chunk.includes(append) || !chunk.includes(type)) return;
      this.losesAcknowledgementOf = undefined;
      this.meddled++;
      server.removeAllListeners("data").on("data", () => client.destroy());
    });
    this.#relay(client, server);
    this.#relay(server, client);
  }

  #relay(from: Socket, to: Socket): void {
    let passed: Promise<unknown> = Promise.resolve();
    from.on("data", (chunk) => {
      const isDoubled = this.doublesMessages && wholeNatsMessages.test(chunk.toString("latin1"));
      const due = this.delayMs > 0 && sleep(this.delayMs);
      if (isDoubled || due) this.meddled++;
      passed = Promise.all([passed, due]).then(() => to.write(isDoubled ? Buffer.concat([chunk, chunk]) : chunk));
    });
    from.on("error", () => {}).on("close", () => passed.then(() => to.destroy()));
  }
}
