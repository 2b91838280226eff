import { expect, test } from "vitest";
import { isLocal, nameOf } from "./upstream.ts";

test.each([
  ["npx -y @modelcontextprotocol/server-filesystem@latest /srv", "filesystem"],
  ["/usr/bin/node /opt/tracker/dist/index.js", "tracker"],
  ["uvx mcp-server-git --repository .", "git"],
  ["docker run -i --rm -e GITHUB_TOKEN ghcr.io/github/github-mcp-server", "github-mcp-server"],
  ["env A=b python3 -m my_tools", "my_tools"],
  ["node server.js", "server"],
])("%s is named %s", (command, name) => {
  expect(nameOf({ command: command.split(" ") })).toBe(name);
});

test("a server in a container or behind a URL doesn't see this machine's paths", () => {
  expect(nameOf({ url: "https://user:secret@mcp.example.com/v1" })).toBe("mcp-example-com");
  const upstreams = [{ command: ["sudo", "/bin/docker", "run"] }, { url: "http://localhost" }, { command: ["npx"] }];
  expect(upstreams.map(isLocal)).toEqual([false, false, true]);
});
