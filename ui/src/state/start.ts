import type { Destination } from "../generated/Destination";
import { connect } from "../transport";
import { reread } from "./cache";
import { go, openRequest } from "./navigation";
import { appear, conceal } from "./presence";

function show(destination: Destination) {
  if (destination.type === "home") go({ type: "home" });
  else void openRequest(destination.id);
  if (destination.type === "home" || destination.visible) appear();
  else conceal();
}

/** Ties the window's state to the shell. Reading may begin once this resolves, with no event missed. */
export function start() {
  // The window manager can minimise and restore the window without the shell saying so.
  const follow = () => (document.hidden ? conceal() : appear());
  document.addEventListener("visibilitychange", follow);
  window.addEventListener("focus", follow);
  return connect({ gate: (event) => void reread(event), show, concealed: conceal });
}
