import { describeOrchestration } from "../scenarios/orchestration.ts";
import { embedded } from "../support/qualm.ts";

describeOrchestration(embedded);
