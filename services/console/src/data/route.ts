import { type Parameters, path, withQuery } from "./api.ts";
import { Store } from "./store.ts";

/** `#/view/id?name=value` */
export interface Route {
  view: string;
  id?: string;
  parameters: Record<string, string | undefined>;
}

function currentRoute(): Route {
  const [, view = "inbox", id, query] = /^#\/(\w+)(?:\/([\w.-]+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  return { view, id, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = new Store(currentRoute());
addEventListener("hashchange", () => {
  route.value = currentRoute();
});

export function linkTo(view: string, id?: string, parameters: Parameters = {}): string {
  return withQuery(id === undefined ? `#/${view}` : path`#/${view}/${id}`, parameters);
}

export function go(link: string): void {
  location.hash = link;
  route.value = currentRoute();
}

/** Changes the address without adding to the browser's history. */
export function replace(link: string): void {
  history.replaceState(null, "", link);
  route.value = currentRoute();
}
