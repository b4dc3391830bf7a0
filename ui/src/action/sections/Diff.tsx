import { FileDiff } from "lucide-react";
import type { Section } from "../../generated/Section";
import { number } from "../../text/format";
import { Pieces } from "../../text/Text";
import { Box } from "./Box";

const SIGNS = { same: "", added: "+", removed: "−" };

export function Diff({ path, created, added, removed, hunks }: Extract<Section, { type: "diff" }>) {
  const summary = (
    <>
      {created && "New file"}
      <span className="diff-added">+{number(added)}</span>
      <span className="diff-removed">−{number(removed)}</span>
    </>
  );
  return (
    <Box icon={FileDiff} title={path} summary={summary}>
      {hunks.map((lines, hunk) => (
        <div key={hunk} className="hunk code">
          {lines.map((line, index) => (
            <div key={index} data-change={line.change}>
              <span aria-hidden>{line.old_number}</span>
              <span aria-hidden>{line.new_number}</span>
              <span>{SIGNS[line.change]}</span>
              <span>
                <Pieces pieces={line.pieces} />
              </span>
            </div>
          ))}
        </div>
      ))}
    </Box>
  );
}
