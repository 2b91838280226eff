import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, chownSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { onTestFinished } from "vitest";
import { nats } from "../../../infra/servers/nats.mjs";
import { requireProgram } from "../../../infra/servers/programs.mjs";
import { startServers } from "../../../infra/servers.mjs";

/** A Postgres that takes only TLS, with a client certificate and a password. */
export async function startPostgres(directory, { ca, server }) {
  const servers = await startServers({ directory, only: ["postgres"] });
  await servers.stop();
  const data = join(directory, "postgres", "data");
  const { uid, gid } = statSync(data);
  for (const [name, source] of Object.entries({ "server.crt": server.cert, "server.key": server.key, "ca.crt": ca })) {
    writeFileSync(join(data, name), readFileSync(source), { mode: 0o600 });
    chownSync(join(data, name), uid, gid);
  }
  appendFileSync(join(data, "postgresql.conf"), "ssl = on\nssl_ca_file = 'ca.crt'\n");
  writeFileSync(join(data, "pg_hba.conf"), "hostssl all all 127.0.0.1/32 scram-sha-256 clientcert=verify-ca\n");
  await servers.start();
  return { url: servers.env.QUALM_DATABASE_URL, stop: () => servers.crash() };
}

/** A NATS server with some further settings, for the calling test. Returns its address. */
export async function startNats(directory, settings) {
  const cwd = mkdtempSync(join(directory, "nats-"));
  writeFileSync(join(cwd, "nats.conf"), `listen: "127.0.0.1:-1"\njetstream { store_dir: "data" }\n${settings}\n`);
  const { file, env } = await requireProgram(nats.program);
  const child = spawn(file, ["--config", "nats.conf"], { cwd, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  return new Promise((resolve, reject) => {
    child.on("close", () => reject(new Error(output)));
    child.stderr.on("data", (text) => {
      output += text;
      if (nats.readyLine.test(output)) resolve(/client connections on (\S+)/.exec(output)[1]);
    });
  });
}

/** The settings of a NATS server that trusts an operator, and the creds file of one of its users. */
export function natsOperator() {
  const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
  const user = nkeys.createUser();
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const jwt = (issuer, subject, type, more) => {
    const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { type, version: 2, ...more } };
    const signed = `${encode({ typ: "JWT", alg: "ed25519-nkey" })}.${encode(claims)}`;
    return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
  };
  const unlimited = (...names) => Object.fromEntries(names.map((name) => [name, -1]));
  const limits = unlimited("subs", "data", "payload", "conn", "disk_storage", "streams", "consumer");
  const block = (name, text) => `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------`;
  return {
    settings: `operator: "${jwt(operator, operator, "operator")}"
      system_account: "${system.getPublicKey()}"
      resolver: MEMORY
      resolver_preload: {
        "${system.getPublicKey()}": "${jwt(operator, system, "account")}"
        "${account.getPublicKey()}": "${jwt(operator, account, "account", { limits })}"
      }`,
    creds: [
      block("NATS USER JWT", jwt(account, user, "user", unlimited("subs", "data", "payload"))),
      block("USER NKEY SEED", Buffer.from(user.getSeed())),
    ].join("\r\n\r\n"),
  };
}

/** Temporal's development server has no TLS and no keys, so this stands in front of it and demands both. */
export async function startTemporalProxy(target, { ca, server }, apiKey) {
  const upstream = connect(`http://${target}`);
  const [authority, cert, key] = [ca, server.cert, server.key].map((path) => readFileSync(path));
  const proxy = createSecureServer({ ca: authority, cert, key, requestCert: true }).listen(0, "127.0.0.1");
  proxy.on("stream", (stream, headers) => {
    stream.on("error", () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { "content-type": "application/grpc", "grpc-status": "16", "grpc-message": "Bad API key" };
      return stream.respond(refusal, { endStream: true });
    }
    const call = upstream.request({ ...headers, ":scheme": "http" }).on("error", () => stream.close());
    let trailers = {};
    call.on("trailers", (received) => {
      trailers = received;
    });
    call.on("response", (response) => {
      if (stream.closed) return;
      const isAll = "grpc-status" in response;
      stream.respond(response, { endStream: isAll, waitForTrailers: !isAll });
      if (!isAll) call.pipe(stream);
    });
    stream.on("wantTrailers", () => stream.sendTrailers(trailers)).on("close", () => call.close());
    stream.pipe(call);
  });
  await once(proxy, "listening");
  onTestFinished(() => {
    upstream.destroy();
    proxy.close();
  });
  return `127.0.0.1:${proxy.address().port}`;
}
