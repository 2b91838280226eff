export { suggest } from "./document/fault.ts";
export { type Document, readDocument } from "./document/read-document.ts";
export { readTextFile } from "./document/read-text-file.ts";
export { modelFrom } from "./model-from.ts";
export { checkArgs, unknownTool } from "./plan/check-args.ts";
export { expectationHolds, stepConditionHolds } from "./plan/conditions.ts";
export { checkPlan, type Plan, planSchema, readPlan, stepsSchema } from "./plan/plan.ts";
export { referencedSteps } from "./plan/referenced-steps.ts";
export { fillIn, type StepResults, withoutReferences } from "./plan/references.ts";
