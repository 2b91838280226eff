import { Bot, Brain, Compass, Handshake, History, Inbox, ListTree, type LucideIcon, Scale } from "lucide-preact";
import type { JSX } from "preact";
import type { Route } from "../data/route.ts";
import { DriftView } from "../views/drift.tsx";
import { FleetView } from "../views/fleet/fleet.tsx";
import { InboxView } from "../views/inbox/inbox.tsx";
import { IncidentView } from "../views/incident/incident.tsx";
import { MemoryView } from "../views/memory.tsx";
import { PolicyView } from "../views/policy.tsx";
import { RunsView } from "../views/runs/runs.tsx";
import { TrustView } from "../views/trust.tsx";

export interface ConsoleSection {
  view: string;
  label: string;
  icon: LucideIcon;
  /** Pressed after `g`. */
  key: string;
  View(route: Route): JSX.Element;
}

export const sections: [ConsoleSection, ...ConsoleSection[]] = [
  { view: "inbox", label: "Inbox", icon: Inbox, key: "i", View: InboxView },
  { view: "fleet", label: "Fleet", icon: Bot, key: "f", View: FleetView },
  { view: "runs", label: "Runs", icon: ListTree, key: "r", View: RunsView },
  { view: "incident", label: "Incident", icon: History, key: "n", View: IncidentView },
  { view: "trust", label: "Trust", icon: Handshake, key: "t", View: TrustView },
  { view: "memory", label: "Memory", icon: Brain, key: "m", View: MemoryView },
  { view: "drift", label: "Drift", icon: Compass, key: "d", View: DriftView },
  { view: "policy", label: "Policy", icon: Scale, key: "p", View: PolicyView },
];
