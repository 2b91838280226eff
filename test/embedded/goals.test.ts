import { describeGoals } from "../scenarios/goals.ts";
import { embedded } from "../support/qualm.ts";

describeGoals(embedded);
