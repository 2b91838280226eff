import { z } from "zod";
import { costSchema } from "../cost.ts";
import { verbs } from "../effect.ts";

const fileVerbs: readonly string[] = ["read", "create", "modify", "delete"];

const mappedEffectSchema = z
  .strictObject({
    verb: z.enum(verbs),
    /** The argument that holds a local path, or a list of them. A change there is captured. */
    path: z.string().min(1).optional(),
    /** A URI, in which `{name}` stands for an argument. Default: `mcp://SERVER/TOOL`. */
    resource: z
      .string()
      .regex(/^(?!file:)[a-z][a-z\d+.-]*:/, "expected a URI; for a local file, use `path`")
      .optional(),
    /** There is nothing to lose, so it needs no one's yes. */
    harmless: z.boolean().optional(),
    harm: costSchema.optional(),
  })
  .refine(
    ({ path, verb, ...rest }) => path === undefined || (fileVerbs.includes(verb) && Object.keys(rest).length === 0),
    `\`path\` goes with one of the verbs ${fileVerbs.join(", ")}, and with nothing else`,
  );

export type MappedEffect = z.infer<typeof mappedEffectSchema>;

const serverSchema = z
  .strictObject({
    /** With a `command` or a `url`, Qualm's own agents get the server's tools. */
    command: z.array(z.string()).min(1).optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
    /** The variable that holds a bearer token for `url`. */
    tokenEnv: z.string().optional(),
    /** It is the reference filesystem server, working on this machine's files. */
    filesystem: z.boolean().optional(),
    /** Believe the server when it marks a tool as read-only. */
    trustAnnotations: z.boolean().optional(),
    /** Effects by tool. A name may end in `*`; the longest that fits counts. */
    tools: z.record(z.string(), z.array(mappedEffectSchema).min(1)).default({}),
  })
  .refine(({ command, url }) => !(command && url), "a server has a `command` or a `url`, not both");

export type McpServerSettings = z.infer<typeof serverSchema>;

export const mcpSettingsSchema = z.strictObject({
  servers: z.record(z.string().regex(/^[\w-]+$/, "expected letters, digits, _ and -"), serverSchema).default({}),
});
