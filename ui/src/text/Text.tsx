import { memo } from "react";
import type { Piece } from "../generated/Piece";
import { reveal } from "./reveal";

/** Every string that an agent could have influenced is shown through this. */
export const Text = memo(function Text({ children, block }: { children: string; block?: boolean }) {
  return reveal(children, block).map((run, index) =>
    run.hidden ? (
      <span key={index} className="unseen" title="Hidden character">
        {run.text}
      </span>
    ) : (
      run.text
    ),
  );
});

export function Pieces({ pieces }: { pieces: Piece[] }) {
  return pieces.map(({ text, stressed }, index) => {
    const Tag = stressed ? "mark" : "span";
    return (
      <Tag key={index}>
        <Text block>{text}</Text>
      </Tag>
    );
  });
}
