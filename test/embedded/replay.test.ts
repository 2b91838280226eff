import { describeReplay } from "../scenarios/replay.ts";

describeReplay(async () => ({}));
