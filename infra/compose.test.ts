import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { requireProgram } from "./servers/programs.mjs";

interface Service {
  image?: string;
  command: string[];
  environment: Record<string, string | null>;
  ports?: { host_ip?: string }[];
  volumes: { type: string; source: string; target: string; read_only?: boolean }[];
  healthcheck?: { test: string[] };
  depends_on?: Record<string, { condition: string }>;
}

const root = join(import.meta.dirname, "..");
const dockerfile = readFileSync(join(root, "Dockerfile"), "utf8");
let compose: string;
let services: Record<string, Service>;

function configure(env: Record<string, string>): Record<string, Service> {
  const args = ["--env-file", "/dev/null", "--profile", "telemetry", "config", "--format", "json"];
  return JSON.parse(execFileSync(compose, args, { cwd: root, env, encoding: "utf8" })).services;
}

beforeAll(async () => {
  compose = (await requireProgram({ command: "docker-compose", conda: "docker-compose", brew: "docker-compose" })).file;
  services = configure({ QUALM_SERVERS_PASSWORD: "1secret" });
});

test("every image is pinned to a release", () => {
  const pulled = Object.values(services).flatMap(({ image }) => image ?? []);
  const bases = [...dockerfile.matchAll(/^FROM (?!base\b)(\S+)/gm)].map(([, image]) => image);
  expect([...pulled, ...bases]).toEqual(Array(5).fill(expect.stringMatching(/:(\d+\.\d+\.\d+|\d+\.\d+-bookworm)/)));
});

test("ports are published on loopback only", () => {
  const addresses = Object.values(services).flatMap(({ ports = [] }) => ports.map((port) => port.host_ip));
  expect(new Set(addresses)).toEqual(new Set(["127.0.0.1"]));
});

test.each(["postgres", "nats", "temporal", "worker"])("%s has a health check and a volume", (name) => {
  expect(services[name].healthcheck?.test[0]).toBe("CMD");
  expect(services[name].volumes.map(({ type }) => type)).toContain("volume");
});

test("mounted files exist and are read-only", () => {
  const binds = Object.values(services).flatMap(({ volumes }) => volumes.filter(({ type }) => type === "bind"));
  expect(binds.map(({ source, read_only }) => existsSync(source) && read_only)).toEqual([true, true]);
});

test("the worker waits for the three servers, reaches them, and keeps its state", () => {
  const { depends_on, environment, volumes } = services.worker;
  const healthy = { condition: "service_healthy" };
  expect(depends_on).toMatchObject({ postgres: healthy, nats: healthy, temporal: healthy });
  expect(environment).toMatchObject({
    QUALM_DATABASE_URL: "postgres://qualm:1secret@postgres:5432/qualm",
    QUALM_NATS_URL: "nats://qualm:1secret@nats:4222",
    QUALM_TEMPORAL_ADDRESS: "temporal:7233",
  });
  expect(volumes.map(({ target }) => target)).toEqual([environment.QUALM_HOME, "/workspace"]);
  expect(dockerfile.match(/^USER .*/gm)).toEqual(["USER node"]);
});

test("a folder can be the workspace", () => {
  const { volumes } = configure({ QUALM_WORKSPACE: "/srv/my files" }).worker;
  expect(volumes[1]).toMatchObject({ type: "bind", source: "/srv/my files", target: "/workspace" });
});

test("there is no default password, and NATS refuses to start without one", () => {
  const { postgres, nats } = configure({});
  expect(postgres.environment.POSTGRES_PASSWORD).toBe("");
  // Compose prints a literal dollar sign doubled.
  const script = nats.command[2].replaceAll("$$", "$");
  const { status, stderr } = spawnSync("/bin/sh", ["-c", script], { env: { ...nats.environment, PATH: "/dev/null" } });
  expect(status).not.toBe(0);
  expect(String(stderr)).toContain("QUALM_SERVERS_PASSWORD: set it");
});
