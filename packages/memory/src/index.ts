export { emptyBaseline, observe, traitsOf } from "./drift/baseline.ts";
export { type Attempt, since } from "./drift/conduct.ts";
export { Drift, driftEventTypes } from "./drift/drift.ts";
export { green, worstGrading } from "./grading/grading.ts";
export { gradeUnder } from "./grading/policy.ts";
export { gradeProvenance } from "./grading/provenance.ts";
export { isSensitive, type Recollection, recall } from "./recall.ts";
export { derivedLesson, statedLesson, tracesOf } from "./reflection.ts";
export { gradingOf, type Kept, statusOf, type Viewpoint } from "./standing.ts";
