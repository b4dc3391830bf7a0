import { Ban, Check, CircleSlash, Clock, X } from "lucide-react";
import type { Status } from "../generated/Status";
import { STATUSES } from "../text/wording";

const LOOKS = {
  pending: { Icon: Clock, tone: "waiting" },
  allowed: { Icon: Check, tone: "good" },
  denied: { Icon: X, tone: "neutral" },
  blocked: { Icon: Ban, tone: "danger" },
  expired: { Icon: Clock, tone: "neutral" },
  "not-run": { Icon: CircleSlash, tone: "neutral" },
};

export function StatusLabel({ status, children }: { status: Status; children?: string }) {
  const { Icon, tone } = LOOKS[status];
  return (
    <span className="status" data-tone={tone}>
      <Icon />
      {children ?? STATUSES[status].label}
    </span>
  );
}
