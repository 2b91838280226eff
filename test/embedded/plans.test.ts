import { describePlans } from "../scenarios/plans.ts";
import { embedded } from "../support/qualm.ts";

describePlans(embedded);
