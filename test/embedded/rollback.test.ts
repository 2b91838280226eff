import { describeRollback } from "../scenarios/rollback.ts";
import { embedded } from "../support/qualm.ts";

describeRollback(embedded);
