import { createPool } from "../database/postgres.ts";
import { type Locks, lockNumber } from "./locks.ts";

const mostHolders = 32;

const acquireAll = `
  select bool_and(case when shared then pg_try_advisory_lock_shared(key) else pg_try_advisory_lock(key) end) as held
  from unnest($1::bigint[], $2::boolean[]) as wanted (key, shared)`;

/** Locks across a cluster. Each holder has a connection of its own, and the locks end with that connection. */
export function postgresLocks(url: string): Locks {
  const pool = createPool(url, mostHolders);
  return {
    async tryAcquire(locks) {
      if (pool.totalCount - pool.idleCount + pool.waitingCount >= mostHolders) return undefined;
      const client = await pool.connect();
      const release = (): Promise<void> =>
        client.query("select pg_advisory_unlock_all()").then(
          () => client.release(),
          (error: Error) => client.release(error),
        );
      let isHeld = false;
      try {
        const values = [locks.map(({ name }) => lockNumber(name)), locks.map(({ shared }) => shared)];
        isHeld =
          (await client.query<{ held: boolean }>({ name: "acquire", text: acquireAll, values })).rows[0]?.held ?? false;
        return isHeld ? release : undefined;
      } finally {
        if (!isHeld) await release();
      }
    },
    close: () => pool.end(),
  };
}
