import { lookOf, type Risks } from "./risk";

/** As a tile it stands for a waiting request, so that the mildest is amber rather than grey. */
export function RiskIcon({ of, tile }: { of: Risks; tile?: boolean }) {
  const { Icon, tone } = lookOf(of, tile ? "waiting" : "neutral");
  return (
    <span className={tile ? "risk-tile" : "risk-icon"} data-tone={tone}>
      <Icon />
    </span>
  );
}
