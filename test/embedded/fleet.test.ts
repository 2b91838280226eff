import { describeFleet } from "../scenarios/fleet.ts";
import { embedded } from "../support/qualm.ts";

describeFleet(embedded);
