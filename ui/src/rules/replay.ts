import { useEffect, useState } from "react";
import type { Replay } from "../generated/Replay";
import type { RuleChange } from "../generated/RuleChange";
import { asGateError, query } from "../transport";

const EXAMPLES = 20;

const sum = (earlier: Replay, stretch: Replay): Replay => ({
  ...stretch,
  replayed: earlier.replayed + stretch.replayed,
  would_allow: earlier.would_allow + stretch.would_allow,
  would_ask: earlier.would_ask + stretch.would_ask,
  would_block: earlier.would_block + stretch.would_block,
  examples: [...earlier.examples, ...stretch.examples].slice(0, EXAMPLES),
});

/** Replays the history a stretch at a time, giving the totals so far. Unmounting stops it. */
export function useReplay(change: RuleChange) {
  const [state, setState] = useState<{ replay?: Replay; problem?: string }>({});

  useEffect(() => {
    let wanted = true;
    async function carryOn(earlier?: Replay) {
      const { replay: stretch } = await query({ type: "replay", change, before: earlier?.next ?? null });
      if (!wanted) return;
      const replay = earlier ? sum(earlier, stretch) : stretch;
      setState({ replay });
      if (replay.next !== null) await carryOn(replay);
    }
    carryOn().catch((error: unknown) => setState({ problem: asGateError(error).message }));
    return () => {
      wanted = false;
    };
  }, [change]);

  return state;
}
