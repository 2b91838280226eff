import { Store } from "../data/store.ts";

const storageKey = "qualm.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The system's, until the person chooses. */
export const appearance = new Store("");

function apply(): void {
  const scheme = localStorage.getItem(storageKey) ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = scheme;
  appearance.value = scheme;
}

export function toggleTheme(): void {
  localStorage.setItem(storageKey, appearance.value === "dark" ? "light" : "dark");
  apply();
}

systemIsDark.addEventListener("change", apply);
apply();
