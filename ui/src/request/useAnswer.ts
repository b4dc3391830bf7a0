import { useState } from "react";
import type { Command } from "../generated/Command";
import { send } from "../state/intents";
import { hold, useNavigation } from "../state/navigation";

/** Sends an answer to the held request, then lets go of it so that the next can come up. */
export function useAnswer(id: number, onAnswered: () => void) {
  const [busy, setBusy] = useState(false);

  async function deliver(command: Command) {
    setBusy(true);
    const done = await send(command);
    if (done && useNavigation.getState().held?.id === id) {
      hold(null);
      onAnswered();
    }
    setBusy(false);
  }

  return {
    busy,
    answer: (command: Command) => {
      if (!busy) void deliver(command);
    },
  };
}
