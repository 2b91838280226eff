import { describeCrashes } from "../scenarios/crashes.ts";
import { embedded } from "../support/qualm.ts";

// QUALM_TEST_KILLS=200 makes a long run of it.
const kills = Number(process.env.QUALM_TEST_KILLS ?? 10);
describeCrashes(
  embedded,
  Array.from({ length: kills }, (_, index) => [(index * 7) % 19, (index * 11) % 40]),
);
