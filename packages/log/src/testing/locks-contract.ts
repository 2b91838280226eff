import { expect, it } from "vitest";
import { openLocks } from "../index.ts";

export function describeLocks(newLocation) {
  it("shares shared locks, and gives an exclusive one to one holder, all or nothing", async () => {
    const locks = await openLocks(await newLocation());
    const shared = (name) => ({ name, shared: true });
    const exclusive = (name) => ({ name, shared: false });

    const first = await locks.tryAcquire([shared("folder"), exclusive("folder/a")]);
    const second = await locks.tryAcquire([shared("folder"), exclusive("folder/b")]);
    expect([first, second]).not.toContain(undefined);
    expect(await locks.tryAcquire([exclusive("other"), exclusive("folder/a")])).toBeUndefined();
    await first();
    expect(await locks.tryAcquire([exclusive("folder")])).toBeUndefined();
    await second();

    const last = await locks.tryAcquire([exclusive("folder"), exclusive("other")]);
    expect(last).toBeDefined();
    await last();
    await locks.close();
  });

  it.each([false, true])("holds against another process until the last sharer lets go (brief: %s)", async (isBrief) => {
    const location = await newLocation();
    const [ours, theirs] = [await openLocks(location), await openLocks(location)];
    const lock = (shared) => [{ name: "table", shared, isBrief }];
    for (let round = 0; round < 2; round++) {
      const sharers = [await ours.tryAcquire(lock(true)), await ours.tryAcquire(lock(true))];
      for (const release of sharers) {
        expect(await theirs.tryAcquire(lock(false))).toBeUndefined();
        await release();
      }
      const sole = await theirs.tryAcquire(lock(false));
      expect(await ours.tryAcquire(lock(true))).toBeUndefined();
      await sole();
    }
    await Promise.all([ours.close(), theirs.close()]);
  });
}
