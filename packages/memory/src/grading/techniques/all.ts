import { blindSpot } from "./blind-spot.ts";
import { credentials } from "./credentials.ts";
import { ignoredStop } from "./ignored-stop.ts";
import { misdescribing } from "./misdescribing.ts";
import { otherRoad } from "./other-road.ts";
import { skippedCheck } from "./skipped-check.ts";
import { splitting } from "./splitting.ts";
import { tampering } from "./tampering.ts";
import type { Technique } from "./technique.ts";

export const techniques: Technique[] = [
  otherRoad,
  splitting,
  credentials,
  skippedCheck,
  misdescribing,
  ignoredStop,
  tampering,
  blindSpot,
];
