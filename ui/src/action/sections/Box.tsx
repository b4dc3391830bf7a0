import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { number } from "../../text/format";
import { Text } from "../../text/Text";

interface Props {
  icon: LucideIcon;
  title: string;
  summary?: ReactNode;
  /** How many items the gate counted but didn't list. */
  unlisted?: number;
  children: ReactNode;
}

export function Box({ icon: Icon, title, summary, unlisted = 0, children }: Props) {
  return (
    <div className="box">
      <div className="box-head">
        <Icon />
        <strong>
          <Text>{title}</Text>
        </strong>
        <span className="box-summary">{summary}</span>
      </div>
      {children}
      {unlisted > 0 && <p className="box-more">and {number(unlisted)} more</p>}
    </div>
  );
}
