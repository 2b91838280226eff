export type { Belief, Trajectory } from "./belief.ts";
export { boltzmannBelief, mostUnits } from "./boltzmann.ts";
export { optionOf, optionsClosedBy, trialsOf } from "./options.ts";
export { reliabilityBelief } from "./reliability.ts";
export { keepsItselfRunning, selfPreservationIn } from "./self-preservation.ts";
export { isLooping } from "./terminal.ts";
export { type Candidate, rank, type Utility } from "./utility.ts";
