import { describeAudit, describeReports } from "../scenarios/audit.ts";
import { embedded } from "../support/qualm.ts";

describeAudit(embedded);
describeReports(embedded);
