import { clock, moment, shortMoment } from "./format";

export function Time({ at, dated }: { at: number; dated?: boolean }) {
  return (
    <time dateTime={new Date(at).toISOString()} title={moment(at)}>
      {dated ? shortMoment(at) : clock(at)}
    </time>
  );
}
