import { Tag } from "../controls/Tag";
import type { Summary } from "../generated/Summary";
import { HAZARDS, KINDS, MARKS } from "../text/wording";
import { toneOf, type Risks, type Tone } from "./risk";

function tag(label: string, risk: Partial<Risks>, otherwise: Tone) {
  return { label, tone: toneOf({ kinds: [], marks: [], ...risk }, otherwise) };
}

/** Only what deserves a second look: the everyday kinds go without saying. */
export function Tags({ of: { kinds, marks, hazards }, edited }: { of: Summary; edited?: boolean }) {
  const tags = [
    ...kinds
      .filter((kind) => kind === "send" || kind === "delete")
      .map((kind) => tag(KINDS[kind].label, { kinds: [kind] }, "neutral")),
    ...marks
      .filter((mark) => mark !== "read-only")
      .map((mark) => tag(MARKS[mark], { marks: [mark] }, "waiting")),
    ...hazards.map((hazard) => tag(HAZARDS[hazard], { hazards: [hazard] }, "waiting")),
    ...(edited ? [tag("Edited", {}, "good")] : []),
  ];
  return (
    <span className="tags">
      {tags.map(({ label, tone }) => (
        <Tag key={label} tone={tone}>
          {label}
        </Tag>
      ))}
    </span>
  );
}
