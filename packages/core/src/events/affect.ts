import { z } from "zod";
import { costSchema } from "../cost.ts";
import { effectSchema } from "../effect.ts";

export const affectEvents = {
  "affect.felt": z.object({ agent: z.string(), effects: z.array(effectSchema), stimulus: costSchema }),
};
