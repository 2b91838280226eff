import type { JSX } from "preact";
import { Store, useStore } from "../data/store.ts";

interface Toast {
  text: string;
  isError?: boolean;
  link?: { href: string; label: string };
}

const shownMs = 6000;
const toast = new Store<Toast | undefined>(undefined);

export function announce(news: Toast): void {
  toast.value = news;
  setTimeout(() => {
    if (toast.value === news) toast.value = undefined;
  }, shownMs);
}

export function Toasts(): JSX.Element {
  const news = useStore(toast);
  return (
    <div class="toasts" role="status">
      {news && (
        <div class={news.isError ? "toast failed" : "toast"}>
          <span>{news.text}</span>
          {news.link && <a href={news.link.href}>{news.link.label}</a>}
        </div>
      )}
    </div>
  );
}
