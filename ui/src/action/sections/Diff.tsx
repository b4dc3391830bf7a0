import { FileDiff } from "lucide-react";
import { useMore } from "../../controls/useMore";
import type { Section } from "../../generated/Section";
import { number } from "../../text/format";
import { Pieces } from "../../text/Text";
import { Box } from "./Box";

const SIGNS = { same: "", added: "+", removed: "−" };
/** Laying out many thousands of lines at once would hold up the card for seconds. */
const STRETCH = 400;

export function Diff({ path, created, added, removed, hunks }: Extract<Section, { type: "diff" }>) {
  const lines = hunks.flatMap((hunk) => hunk.map((line, index) => ({ line, opens: index === 0 })));
  const { limit, more } = useMore(lines.length, STRETCH);
  const summary = (
    <>
      {created && "New file"}
      <span className="diff-added">+{number(added)}</span>
      <span className="diff-removed">−{number(removed)}</span>
    </>
  );
  return (
    <Box icon={FileDiff} title={path} summary={summary}>
      <div className="diff code">
        {lines.slice(0, limit).map(({ line, opens }, index) => (
          <div key={index} data-change={line.change} data-opens={opens}>
            <span aria-hidden>{line.old_number}</span>
            <span aria-hidden>{line.new_number}</span>
            <span>{SIGNS[line.change]}</span>
            <span>
              <Pieces pieces={line.pieces} />
            </span>
          </div>
        ))}
      </div>
      {more}
    </Box>
  );
}
