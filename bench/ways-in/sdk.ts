import type { Action } from "@qualm/core";
import { connect, type Session } from "@qualm/sdk";
import { contentOf, type OpenWay, readCall, shellCall, withStatus, writeCall } from "./way.ts";

export const openSdk: OpenWay = async ({ cwd, env }) => {
  const qualm = await connect({ workspace: cwd, env });
  let session: Session | undefined;
  const call = async ({ tool, args }: Action) => {
    session ??= await qualm.session({ wait: false });
    return withStatus("completed", await session.call(tool, args));
  };
  return {
    check: async (command) => (await qualm.check(shellCall(command))).verdict,
    shell: (command) => call(shellCall(command)),
    write: (path, content) => call(writeCall(path, content)),
    read: async (path) => contentOf((await call(readCall(path))).output),
    async writeWhenApproved(path, content) {
      const { run, approval } = withStatus("waiting", await qualm.run({ plan: { steps: [writeCall(path, content)] } }));
      await qualm.approve(`${approval}`);
      withStatus("completed", await qualm.settle(run));
    },
    plan: async (steps) => withStatus("completed", await qualm.run({ plan: { steps } })).run,
    undo: async (run) => (await qualm.undo(run)).undone.length,
    show: async (run) => (await qualm.show(run)).steps.length,
    events: (run) => countOf(qualm.watch({ run }), ({ type }) => type === "run.ended"),
    runs: () => countOf(qualm.runs()),
    newestRuns: (most) => countOf(qualm.runs(), (_, count) => count === most),
    approvals: () => countOf(qualm.approvals()),
    close: () => qualm.close(),
  };
};

async function countOf<Item>(
  items: AsyncIterable<Item>,
  isLast: (item: Item, count: number) => boolean = () => false,
): Promise<number> {
  let count = 0;
  for await (const item of items) if (isLast(item, ++count)) break;
  return count;
}
