import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connectToNats } from "@qualm/bus/connect";
import { openLog } from "@qualm/log";
import { afterAll, beforeAll, expect, inject, it, onTestFinished, vi } from "vitest";
import { readSettings } from "../../packages/runtime/src/settings.ts";
import { Machine, shell, write } from "../support/qualm.ts";
import { writeFiles } from "../support/scratch.ts";
import { freshDatabase } from "../support/servers.ts";
import { makeCertificates } from "./support/certificates.ts";
import { natsOperator, startNats, startPostgres, startTemporalProxy } from "./support/secured-servers.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "qualm-tls-")));
const certificates = makeCertificates(folder);
const { ca, stranger, server, client } = certificates;
const secret = "open-sesame-4711";
const clientFiles = `sslcert=${client.cert}&sslkey=${client.key}`;
const natsTls = `tls { cert_file: "${server.cert}", key_file: "${server.key}", ca_file: "${ca}", verify: true, timeout: 30 }`;
const tlsOf = (name) => ({ [`${name}_CA`]: ca, [`${name}_CERT`]: client.cert, [`${name}_KEY`]: client.key });
let postgres;

beforeAll(async () => {
  postgres = await startPostgres(folder, certificates);
});
afterAll(async () => {
  await postgres?.stop();
  rmSync(folder, { recursive: true });
});

async function reachPostgres(url) {
  const log = await openLog({ location: { url: readSettings({ QUALM_DATABASE_URL: url }).databaseUrl } });
  await log.close();
}

/** The client gives up after two seconds, which a busy machine can take. */
const patiently = (attempt) => vi.waitFor(attempt, { timeout: 40_000 });

async function natsOf(env) {
  const { natsUrl, natsAccess } = readSettings(env);
  const connection = await connectToNats(natsUrl, natsAccess);
  onTestFinished(() => connection.close());
  return jetstreamManager(connection);
}

it("runs on three servers that demand TLS and credentials, which steps can't reach", async () => {
  const nats = await startNats(folder, `${natsTls}\nauthorization { user: qualm, password: "${secret}", timeout: 30 }`);
  const machine = new Machine({
    QUALM_DATABASE_URL: `${postgres.url}?sslmode=require&sslrootcert=${ca}&${clientFiles}`,
    QUALM_NATS_URL: nats,
    QUALM_NATS_USER: "qualm",
    QUALM_NATS_PASSWORD: secret,
    ...tlsOf("QUALM_NATS_TLS"),
    QUALM_TEMPORAL_ADDRESS: await startTemporalProxy(inject("servers").QUALM_TEMPORAL_ADDRESS, certificates, secret),
    QUALM_TEMPORAL_API_KEY: secret,
    QUALM_TEMPORAL_TLS_SERVER_NAME: "servers.test",
    ...tlsOf("QUALM_TEMPORAL_TLS"),
  });
  const otherLog = { QUALM_DATABASE_URL: await freshDatabase() };
  const refused = [{ QUALM_TEMPORAL_TLS_CA: stranger }, { QUALM_TEMPORAL_API_KEY: `${secret}0` }].map(
    (env) => machine.start(["resume"], { env: { ...otherLog, ...env } }).done,
  );
  const worker = await machine.startWorker();
  const { json } = await machine.run([write("a.txt", "a"), shell("env")]);
  expect([json.status, machine.read("a.txt")]).toEqual(["completed", "a"]);
  expect(JSON.stringify(json)).not.toMatch(/QUALM_NATS|QUALM_TEMPORAL|sesame/);

  const { streams } = await patiently(() => natsOf(machine.env));
  await patiently(async () => expect((await streams.info("QUALM")).state.messages).toBeGreaterThan(0));

  const calls = [shell(`cat ${client.key}`), { tool: "fs.read", args: { path: client.key } }, write(ca, "")];
  const input = calls.map((call) => JSON.stringify(call)).join("\n");
  const { lines } = await machine.start(["check", "--jsonl"], { input }).done;
  expect(lines.map(({ verdict }) => verdict)).toEqual(["deny", "deny", "deny"]);

  const [untrusted, unknown] = await Promise.all(refused);
  expect([untrusted.code, untrusted.stderr]).toEqual([1, expect.stringMatching(/Temporal at .*certificate/)]);
  expect([unknown.code, unknown.stderr]).toEqual([1, expect.stringMatching(/Temporal at .*Bad API key/)]);
  expect(untrusted.stderr + unknown.stderr + worker.seen.stderr).not.toContain("sesame");
}, 180_000);

it("verifies Postgres's certificate and name whenever TLS is asked for", async () => {
  const url = `${postgres.url}?${clientFiles}`;
  const misnamed = url.replace("127.0.0.1", "localhost");
  await reachPostgres(`${url}&sslrootcert=${ca}`);
  await reachPostgres(`${misnamed}&sslmode=verify-ca&sslrootcert=${ca}`);
  await reachPostgres(`${url}&sslmode=no-verify`);
  for (const [attempt, reason] of [
    [`${url}&sslmode=require`, "self-signed"],
    [`${url}&sslmode=require&uselibpqcompat=true`, "self-signed"],
    [`${url}&sslrootcert=system`, "self-signed"],
    [`${url}&sslmode=verify-ca&sslrootcert=${stranger}`, "self-signed"],
    [`${misnamed}&sslmode=require&sslrootcert=${ca}`, "does not match"],
    [`${postgres.url}?sslrootcert=${ca}`, "client certificate"],
    [postgres.url, "no encryption"],
    [`${inject("servers").QUALM_DATABASE_URL}?sslmode=require`, "does not support SSL"],
  ]) {
    await expect(reachPostgres(attempt)).rejects.toThrow(reason);
  }
});

it("verifies NATS's certificate and name, and logs in with a token", async () => {
  const address = await startNats(folder, `${natsTls}\nauthorization { token: "${secret}", timeout: 30 }`);
  const env = { QUALM_NATS_URL: address, QUALM_NATS_TOKEN: secret, ...tlsOf("QUALM_NATS_TLS") };
  await patiently(() => natsOf(env));
  for (const [change, reason] of [
    [{ QUALM_NATS_TOKEN: "another" }, "refused the credentials"],
    [{ QUALM_NATS_TLS_CA: stranger }, "unable to verify"],
    [{ QUALM_NATS_URL: address.replace("127.0.0.1", "localhost") }, "does not match"],
    [{ QUALM_NATS_TLS_CERT: "", QUALM_NATS_TLS_KEY: "" }, "certificate"],
    [{ QUALM_NATS_URL: inject("servers").QUALM_NATS_URL, QUALM_NATS_TOKEN: "" }, "does not support 'tls'"],
  ]) {
    await patiently(() => expect(natsOf({ ...env, ...change })).rejects.toThrow(reason));
  }
});

it("logs in to NATS with a creds file, also one that was saved on Windows", async () => {
  const { settings, creds } = natsOperator();
  writeFiles(folder, { "user.creds": creds, "stranger.creds": natsOperator().creds });
  const env = { QUALM_NATS_URL: await startNats(folder, settings), QUALM_NATS_CREDS: join(folder, "user.creds") };
  await patiently(() => natsOf(env));
  // Once one process has used the file, the steps of one that has no such setting can't read it either.
  const machine = new Machine();
  await machine.start(["resume"], { env }).done;
  expect((await machine.json("check", `cat ${env.QUALM_NATS_CREDS}`)).json.verdict).toBe("deny");
  const unknown = { ...env, QUALM_NATS_CREDS: join(folder, "stranger.creds") };
  await patiently(() => expect(natsOf(unknown)).rejects.toThrow("refused the credentials"));
});

it.each([
  [{ QUALM_NATS_TLS_CA: join(folder, "absent") }, "QUALM_NATS_TLS_CA must be the path of a file"],
  [{ QUALM_NATS_TLS_CA: folder }, "holds a certificate"],
  [{ QUALM_NATS_TLS_CERT: client.cert }, "Set both QUALM_NATS_TLS_CERT and QUALM_NATS_TLS_KEY"],
  [{ QUALM_NATS_TLS_CERT: client.cert, QUALM_NATS_TLS_KEY: server.key }, "is not the key of the certificate"],
  [{ QUALM_NATS_TLS_CERT: client.cert, QUALM_NATS_TLS_KEY: readFileSync(client.key, "utf8") }, "must be the path"],
  [{ QUALM_NATS_CREDS: ca }, "JWT and seed"],
  [{ QUALM_NATS_PASSWORD: secret }, "Set both QUALM_NATS_USER"],
  [{ QUALM_NATS_URL: `nats://${secret}@127.0.0.1`, QUALM_NATS_TOKEN: secret }, "Keep one"],
  [{ QUALM_NATS_URL: `nats://a:${secret}%@127.0.0.1` }, "not one URL"],
  [{ QUALM_DATABASE_URL: `postgres://a:${secret}@127.0.0.1?sslmode=prefer` }, "must be one of"],
  [{ QUALM_DATABASE_URL: `postgres://a:${secret}@127.0.0.1?sslmode=verify-ca` }, "sslrootcert"],
  [{ QUALM_TEMPORAL_ADDRESS: `https://a:${secret}@127.0.0.1` }, "HOST:PORT"],
  [{ QUALM_TEMPORAL_API_KEY: `${secret}\n${secret}` }, "printable"],
  [{ QUALM_TEMPORAL_API_KEY: secret, QUALM_TEMPORAL_TLS: "false" }, "is off"],
  [{ QUALM_TEMPORAL_TLS: "perhaps" }, "true or false"],
])("refuses bad settings without quoting them (%#)", (env, reason) => {
  const read = () => readSettings({ ...inject("servers"), QUALM_NATS_URL: "127.0.0.1", ...env });
  expect(read).toThrow(reason);
  expect(read).not.toThrow(/sesame|BEGIN/);
});
