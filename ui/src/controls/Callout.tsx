import { Info, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Text } from "../text/Text";

const ICONS = { danger: OctagonAlert, waiting: TriangleAlert, neutral: Info };

export function Callout({
  tone,
  children,
  action,
}: {
  tone: keyof typeof ICONS;
  children: string;
  action?: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div className="callout" data-tone={tone}>
      <Icon />
      <p>
        <Text>{children}</Text>
      </p>
      {action}
    </div>
  );
}
