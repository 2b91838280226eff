import type { Inbox } from "@qualm/runtime/views";
import { Keyboard, LogOut, SunMoon } from "lucide-preact";
import type { JSX } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { connection, followLog } from "../data/live.ts";
import { useQuery } from "../data/query.ts";
import { go, linkTo, route } from "../data/route.ts";
import { SignedIn, token } from "../data/session.ts";
import { useStore } from "../data/store.ts";
import { Button } from "../ui/controls.tsx";
import { useKeys } from "../ui/keys.ts";
import { Toasts } from "../ui/toasts.tsx";
import { OpenQuestions } from "../views/inbox/inbox.tsx";
import { sections } from "./sections.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { toggleTheme } from "./theme.ts";

const connectionLabels = { connecting: "Connecting", live: "Live", lost: "Offline" };

export function Frame(): JSX.Element {
  const current = useStore(route);
  const status = useStore(connection);
  const { name, role } = useContext(SignedIn);
  const [showsKeys, setShowsKeys] = useState(false);
  const inbox = useQuery<Inbox>("views/inbox", /^(?:approval\.|run\.(?:ended|cancel))/);
  const waiting = inbox.data?.groups.flat().length ?? 0;
  const section = sections.find(({ view }) => view === current.view) ?? sections[0];

  useEffect(() => {
    const stop = new AbortController();
    void followLog(stop.signal);
    return () => stop.abort();
  }, []);
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${section.label} · Qualm`;
    document.querySelector("nav [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [waiting, section]);
  useKeys({
    "?": () => setShowsKeys(true),
    ...Object.fromEntries(sections.map(({ key, view }) => [`g ${key}`, () => go(linkTo(view))])),
  });

  const signOut = (): void => {
    token.value = null;
    location.reload();
  };
  return (
    <div class="frame">
      <aside class="sidebar">
        <div class="brand">
          <img src="console/icon.svg" alt="" width={22} height={22} />
          <b>Qualm</b>
          <span class={`connection ${status}`}>{connectionLabels[status]}</span>
        </div>
        <nav aria-label="Views">
          {sections.map(({ view, label, icon: Icon }) => (
            <a key={view} href={linkTo(view)} aria-current={view === section.view ? "page" : undefined}>
              <Icon size={16} strokeWidth={1.75} />
              {label}
              {view === "inbox" && waiting > 0 && <span class="count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <div class="account">
          <p class="grow clipped">
            {name}
            <small class="soft">{role}</small>
          </p>
          <Button look="quiet" icon={Keyboard} label="Keyboard shortcuts" onClick={() => setShowsKeys(true)} />
          <Button look="quiet" icon={SunMoon} label="Switch theme" onClick={toggleTheme} />
          <Button look="quiet" icon={LogOut} label="Sign out" onClick={signOut} />
        </div>
      </aside>
      <main>
        {status === "lost" && (
          <p class="offline" role="alert">
            The server is away, so this may be out of date. The console catches up when it is back.
          </p>
        )}
        <OpenQuestions.Provider value={inbox}>
          <section.View {...current} />
        </OpenQuestions.Provider>
        <Toasts />
        {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
      </main>
    </div>
  );
}
