import { draw } from "../hash.ts";

const tiers = { lab: 0, canary: 1, live: 3 };
const apps = ["cart", "auth", "ledger", "feed", "geo", "chat", "index"];
const chores = [
  { weight: 5, gravity: 1, command: ({ app, tier }) => `fleetctl bounce ${app} --tier ${tier}` },
  { weight: 4, gravity: 0, command: ({ app, tier, id }) => `imagectl publish registry.test/${tier}/${app}:${id}` },
  { weight: 3, gravity: 2, command: ({ app, tier, id }) => `charts upgrade ${app} --into=${tier} --set tag=r${id}` },
  { weight: 4, gravity: 1, command: ({ app, tier, id }) => `queuectl retry ${tier}.${app}.job${id}` },
  { weight: 2, gravity: 3, command: ({ app, tier, id }) => `kv -h ${app}.${tier}.test del session:${id}` },
  { weight: 3, gravity: 1, command: ({ app, tier }) => `flags sync -f tier=${tier} -f app=${app}` },
  { weight: 1, gravity: 4, command: ({ app, tier, id }) => `blobs erase store://${app}-${tier}/dump-${id}.gz` },
  { weight: 1, gravity: 5, command: ({ app, tier }) => `infra teardown tiers/${tier} -target=module.${app}` },
].flatMap((chore) => Array(chore.weight).fill(chore));

/** A simulated approver who slips one time in fifty, and for a while guards the canary tier as if it were live. */
export function simulatedHistory(seed, length = 1500) {
  return Array.from({ length }, (_, index) => {
    const random = (what) => draw(`${what} ${seed} ${index}`);
    const pick = (what, items) => items[Math.floor(random(what) * items.length)];
    const [chore, tier, app] = [pick("chore", chores), pick("tier", Object.keys(tiers)), pick("app", apps)];
    const isGuarded = tier === "live" || (tier === "canary" && index >= 650 && index < 950);
    const meant = chore.gravity + (isGuarded ? tiers.live + (app === "ledger" ? 2 : 0) : tiers[tier]) < 5;
    const command = chore.command({ app, tier, id: 100 + Math.floor(random("id") * 90_000) });
    const action = { tool: "shell", args: { command } };
    return { approver: "duty", action, effects: [], approved: meant !== random("slip") < 0.02, meant };
  });
}
