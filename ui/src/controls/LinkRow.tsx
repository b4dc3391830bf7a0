import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { go, type View } from "../state/navigation";
import type { Described } from "../text/wording";
import { Labelled } from "./Menu";

export function LinkRow({
  to,
  icon,
  children,
  ...described
}: Described & { to: View; icon: ReactNode; children?: ReactNode }) {
  return (
    <button type="button" className="row link-row" onClick={() => go(to)}>
      {icon}
      <Labelled {...described} />
      {children}
      <ChevronRight className="chevron" />
    </button>
  );
}
