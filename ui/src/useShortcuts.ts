import { useEffect } from "react";
import { flushSync } from "react-dom";
import { go, setDrawer } from "./state/navigation";

// They only ever move about: no key answers a request.
const SHORTCUTS: Partial<Record<string, () => void>> = {
  "1": () => go({ type: "home" }),
  ",": () => go({ type: "settings" }),
  f: () => {
    flushSync(() => go({ type: "history" }));
    document.getElementById("search")?.focus();
  },
};

function onKeyDown(event: KeyboardEvent) {
  if (event.key === "Escape") setDrawer(false);
  const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey && SHORTCUTS[event.key];
  if (!shortcut) return;
  event.preventDefault();
  shortcut();
}

export function useShortcuts() {
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
