import { useState } from "react";
import { number } from "../text/format";

/** Lays out a long list a stretch at a time. `more` is the button for the next, which says how much is left. */
export function useMore(total: number, step: number) {
  const [limit, setLimit] = useState(step);
  const left = total - limit;
  const more = left > 0 && (
    <button type="button" className="show-more" onClick={() => setLimit(limit + step)}>
      {left > step ? `Show ${number(step)} more of ${number(left)}` : `Show the last ${number(left)}`}
    </button>
  );
  return { limit, more };
}
