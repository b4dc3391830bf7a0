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
  /** Several sentences share one box, a line each. */
  children: string | string[];
  action?: ReactNode;
}) {
  const Icon = ICONS[tone];
  const lines = [children].flat();
  if (lines.length === 0) return null;
  return (
    <div className="callout" data-tone={tone}>
      <Icon />
      <div>
        {lines.map((line, index) => (
          <p key={index}>
            <Text>{line}</Text>
          </p>
        ))}
      </div>
      {action}
    </div>
  );
}
