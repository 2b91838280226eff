import { z } from "zod";
import { learningRoutes } from "../console/learning-routes.ts";
import { viewRoutes } from "../console/view-routes.ts";
import { openApiDocument } from "../openapi.ts";
import { everyone, type Route, route } from "../route.ts";
import { approvalRoutes } from "./approvals.ts";
import { breakerRoutes } from "./breakers.ts";
import { eventRoutes } from "./events.ts";
import { fleetRoutes } from "./fleet.ts";
import { healthRoutes } from "./health.ts";
import { policyRoutes } from "./policy.ts";
import { runRoutes } from "./runs.ts";
import { scarRoutes } from "./scars.ts";
import { sessionRoutes } from "./sessions.ts";
import { startRoutes } from "./start.ts";
import { tokenRoutes } from "./tokens.ts";
import { toolRoutes } from "./tools.ts";

export const routes: readonly Route[] = [
  ...startRoutes,
  ...runRoutes,
  ...toolRoutes,
  ...approvalRoutes,
  ...sessionRoutes,
  ...fleetRoutes,
  ...scarRoutes,
  ...breakerRoutes,
  ...policyRoutes,
  ...learningRoutes,
  ...viewRoutes,
  ...eventRoutes,
  ...tokenRoutes,
  ...healthRoutes,
  route({
    method: "get",
    path: "/v1/openapi.json",
    summary: "This document",
    roles: everyone,
    response: z.looseObject({}),
    handle: async () => openApiDocument(routes),
  }),
];
