export { hostNamed, hosts } from "../hook/hosts/index.ts";
export { type Finding, inspectHooks } from "./inspect.ts";
export { installHooks, type Scope, uninstallHooks } from "./install.ts";
