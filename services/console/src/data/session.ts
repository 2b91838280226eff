import type { Role } from "@qualm/core";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { Store } from "./store.ts";

export interface Person {
  name: string;
  role: Role;
}

const storageKey = "qualm.token";

// Not a cookie: a browser would send that to every port of the host, also to a server that an agent has started.
export const token = new Store(localStorage.getItem(storageKey));
token.subscribe((value) =>
  value === null ? localStorage.removeItem(storageKey) : localStorage.setItem(storageKey, value),
);

/** A link may carry a token in its fragment, which no server or proxy sees. It doesn't stay in the address bar. */
export function takeTokenFromLink(): void {
  const given = /^#token=(\w+)$/.exec(location.hash)?.[1];
  if (!given) return;
  location.replace("#/inbox");
  token.value = given;
}

export const SignedIn = createContext<Person>({ name: "", role: "viewer" });

/** Only decides which controls to show. The server decides what is allowed. */
export function useRights(): { mayApprove: boolean; isAdmin: boolean } {
  const { role } = useContext(SignedIn);
  return { mayApprove: role === "approver" || role === "admin", isAdmin: role === "admin" };
}
