import { describeTrust } from "../scenarios/trust.ts";
import { embedded } from "../support/qualm.ts";

describeTrust(embedded);
