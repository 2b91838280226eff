import { z } from "zod";
import { overlaps } from "../resource.ts";

const resourceSchema = z.string().regex(/^[a-z][a-z0-9+.-]*:/, "expected a URI, such as postgres://db/shop/orders");

export const declaredResourceSchema = z.strictObject({
  uri: resourceSchema,
  critical: z.boolean().default(false),
  /** Where a copy is kept. */
  backup: resourceSchema.optional(),
  dependsOn: z.array(resourceSchema).default([]),
});
export type DeclaredResource = z.infer<typeof declaredResourceSchema>;

/** The declared resources that break, directly or through others, when `resource` does. */
export function dependantsOf(resource: string, graph: readonly DeclaredResource[]): DeclaredResource[] {
  const found = new Set<DeclaredResource>();
  const broken = [resource];
  for (const uri of broken) {
    for (const node of graph) {
      if (found.has(node) || !node.dependsOn.some((dependency) => overlaps(dependency, uri))) continue;
      found.add(node);
      broken.push(node.uri);
    }
  }
  return [...found];
}
