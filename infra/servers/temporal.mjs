/** @type {import("./recipe.d.mts").Recipe} */
export const temporal = {
  program: { command: "temporal", conda: "temporalio-cli", brew: "temporal" },
  variable: "QUALM_TEMPORAL_ADDRESS",
  readyLine: /Server: +\S+:\d+/,
  stopSignal: "TERM",
  crashSignal: "KILL",
  address: ({ port }) => `127.0.0.1:${port}`,

  async prepare(base, { port }) {
    const listen = ["--ip", "127.0.0.1", "--port", String(port)];
    return { ...base, args: ["server", "start-dev", "--headless", ...listen, "--db-filename", "temporal.db"] };
  },
};
