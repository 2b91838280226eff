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
}
