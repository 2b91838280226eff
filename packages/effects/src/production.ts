/** Whether a resource's name marks it as production. `preprod` and `non-prod` don't. */
export function isProduction(resource: string): boolean {
  return /(?<![a-z]|non-|pre-)(prod|production|prd|live)(?![a-z])/i.test(resource);
}
