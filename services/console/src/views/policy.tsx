import type { Difference, PolicyStatus, VersionReport } from "@qualm/runtime";
import { Scale } from "lucide-preact";
import type { JSX } from "preact";
import { path, post } from "../data/api.ts";
import { useQuery } from "../data/query.ts";
import { go, linkTo } from "../data/route.ts";
import { useRights } from "../data/session.ts";
import { Action } from "../ui/controls.tsx";
import { Diff } from "../ui/diff.tsx";
import type { DiffLine } from "../ui/diff-lines.ts";
import { counted, percent } from "../ui/format.ts";
import { Ago, Card, Page, Stats } from "../ui/layout.tsx";
import { Badge } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ChangedVerdicts } from "./incident/what-if.tsx";

const mostVersions = 50;

export function PolicyView(): JSX.Element {
  const history = useQuery<{ items: VersionReport[] }>("policy/versions", /^policy\./);
  const status = useQuery<PolicyStatus>("policy", /^policy\./).data;
  return (
    <Page title="Policy" note={status && `version ${status.version} is current`}>
      {status && <Trial {...status} />}
      {status?.proposal && <Proposal {...status.proposal} />}
      <Loaded query={history}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty icon={Scale} title="The built-in policy is in force">
              <p>
                Add your own rules with <code>qualm policy apply FILE</code>. Each version appears here with its
                changes.
              </p>
            </Empty>
          ) : (
            items.slice(0, mostVersions).map((version) => <Version key={version.version} {...version} />)
          )
        }
      </Loaded>
    </Page>
  );
}

function Trial({ canary, shadow }: PolicyStatus): JSX.Element | null {
  const { isAdmin } = useRights();
  const version = (canary ?? shadow)?.version;
  if (version === undefined) return null;
  const confirm = { title: `Promote version ${version}`, text: "It becomes current for every agent." };
  const actions = isAdmin && (
    <>
      <Action act={() => post("policy/withdraw")} done={`Withdrew version ${version}.`}>
        Withdraw
      </Action>
      <Action look="primary" act={() => post("policy/promote")} done="Sent the promotion." confirm={confirm}>
        Promote…
      </Action>
    </>
  );
  return (
    <Card
      title={`Version ${version} is on trial`}
      note={<Badge>{canary ? "canary" : "shadow"}</Badge>}
      actions={actions}
    >
      {canary && (
        <Stats
          items={[
            ["Share of agents", percent(canary.share), canary.agents && counted(canary.agents.length, "agent")],
            ["Decisions", canary.decisions],
            ["Held back more", canary.stopped, "than the current policy"],
            ["Held back less", canary.letThrough, "than the current policy"],
          ]}
        />
      )}
      {shadow && <ChangedVerdicts report={shadow.whatIf} onPick={(at) => go(linkTo("incident", undefined, { at }))} />}
    </Card>
  );
}

function Proposal({ proposal, by, note, loosens, differences }: NonNullable<PolicyStatus["proposal"]>): JSX.Element {
  const confirm = { title: "Approve the change", text: loosens.join(" ") };
  const actions = useRights().isAdmin && (
    <>
      <Action act={() => post(path`policy/proposals/${proposal}/decline`)} done="Declined the change.">
        Decline
      </Action>
      <Action
        act={() => post(path`policy/proposals/${proposal}/approve`)}
        done="Approved the change."
        confirm={confirm}
      >
        Approve…
      </Action>
    </>
  );
  return (
    <Card title="A change needs a second approver" note={`by ${by}`} actions={actions}>
      <Changes {...{ note, loosens, differences }} />
    </Card>
  );
}

function Version({ version, status, by, approvedBy, at, withdrawn, ...changes }: VersionReport): JSX.Element {
  const byline = (
    <span class="line">
      <Badge>{status}</Badge>
      {`by ${by}${approvedBy ? `, approved by ${approvedBy}` : ""}`}
    </span>
  );
  return (
    <Card title={`Version ${version}`} note={byline} actions={<Ago at={at} />}>
      {withdrawn && (
        <p class="card-text">
          Withdrawn by {withdrawn.by}. {withdrawn.reason}
        </p>
      )}
      <Changes {...changes} />
    </Card>
  );
}

function Changes({
  note,
  loosens = [],
  differences,
}: Pick<VersionReport, "note" | "loosens" | "differences">): JSX.Element {
  return (
    <div class="card-text stack">
      {note && <p>{note}</p>}
      {loosens.length > 0 && <p class="notice warn">{loosens.join(" ")}</p>}
      {differences.length > 0 ? <Diff lines={differences.flatMap(linesOf)} /> : <p class="soft">No setting changed.</p>}
    </div>
  );
}

function linesOf({ path: setting, was, now }: Difference): DiffLine[] {
  const side = (kind: DiffLine["kind"], sign: string, value: Difference["was"]): DiffLine[] => {
    const plain = (part: unknown): string => (typeof part === "string" ? part : JSON.stringify(part));
    if (value === undefined) return [];
    const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
    const texts = isRecord ? Object.entries(value).map(([name, part]) => `${name}: ${plain(part)}`) : [plain(value)];
    return texts.map((text) => ({ kind, text: `${sign} ${text}` }));
  };
  return [{ kind: "name", text: setting }, ...side("removed", "-", was), ...side("added", "+", now)];
}
