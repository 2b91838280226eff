import { hasTag, isWithin, type StepContext } from "@qualm/core";
import { runsLater } from "@qualm/effects";
import { type Change, isTouch } from "../capture/capture.ts";
import { bytesOf, type Content } from "../capture/content.ts";
import { isStored, type Store, storedContent } from "../capture/store.ts";
import { changedPath } from "../pricing/price.ts";
import { zonesOf } from "../pricing/zones.ts";
import type { Reach } from "./reach.ts";

const largestConfigBytes = 1 << 20;
/** What `git init`, `clone`, `checkout -b` and the like write. None of it names a program. */
const inertSetting =
  /^\[(core\] (repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)|user\] (name|email)|branch "[\w./-]+"\] (remote|merge)|remote "[\w.-]+"\] (fetch|url)) = (?!.*::)[^\\[]*$/;

/** Each line of a git config, behind the header of its section. */
function settingsIn(content: Content): string[] {
  let section = "";
  const lines = bytesOf(content).toString("latin1").split("\n");
  return lines.flatMap((line) => {
    if (!/^\[[^\]]*\]$/.test(line)) return line === "" ? [] : `${section} ${line.replace(/^\t/, "")}`;
    section = line;
    return [];
  });
}

function isInertGitConfig({ path, before, after }: Change, content: Content, store: Store): boolean {
  if (!path.endsWith("/.git/config") || after?.type !== "file" || after.size > largestConfigBytes) return false;
  const hash = before?.type === "file" ? before.content : undefined;
  const old = new Set(hash && isStored(store.home, hash) ? settingsIn(storedContent(store, hash)) : []);
  const isSimple = (setting: string): boolean => !/\\$|\] \s*\[/.test(setting);
  // A new address for an old repository would send the next push elsewhere.
  const isInert = (setting: string): boolean => inertSetting.test(setting) && !(before && setting.includes("] url"));
  return settingsIn(content).every((setting) => isSimple(setting) && (old.has(setting) || isInert(setting)));
}

/** The reason to fail a step whose unreadable code planted something that would later run unconfined, if it did. */
export function unapprovedHook(
  changes: readonly Change[],
  contentOf: (change: Change) => Content,
  reach: Reach,
  context: StepContext,
): string | undefined {
  if (!reach.isUnreadable || !reach.isConfined || reach.isUnknown) return undefined;
  const approved = context.assessment.effects.flatMap(
    (effect) => (hasTag(effect, "runs-later") && changedPath(effect)) || [],
  );
  const planted = changes.find((change) => {
    const { path, after } = change;
    if (!after || after.type === "folder" || isTouch(change) || !runsLater(path)) return false;
    if (zonesOf(context).isTemp(path) || approved.some((root) => isWithin(path, root))) return false;
    return !isInertGitConfig(change, contentOf(change), context);
  });
  return (
    planted &&
    `The command changed ${planted.path}, which would later run outside confinement, so none of its changes were kept. ` +
      "Name the path in `writes` to ask for it."
  );
}
