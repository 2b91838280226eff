export const effect = (verb, path, more = {}) => ({
  verb,
  resource: path.includes("://") ? path : `file:///w/${path}`,
  recovery: "snapshot",
  ...more,
});

/** A checked shell command. */
export function checked(verdict, command, effects, more = {}) {
  const subject = { agent: "ada", action: { tool: "shell", args: { command } }, effects, ...more };
  return { step: command, case: subject, policy: 0, decision: { verdict, cost: {}, reasons: [], sources: [] } };
}
