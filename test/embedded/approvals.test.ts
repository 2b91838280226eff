import { describeApprovals } from "../scenarios/approvals.ts";
import { embedded } from "../support/qualm.ts";

describeApprovals(embedded);
