import { KindItems } from "../apps/KindItems";
import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { Menu } from "../controls/Menu";
import type { Card } from "../generated/Card";

export function UnknownTool({ card: { call, marks }, armedAt }: { card: Card; armedAt: number | null }) {
  if (call?.type !== "tool" || !marks.includes("opaque")) return null;
  const menu = (
    <Menu trigger={<Button small>Set its kind</Button>}>
      <KindItems
        app={call.app}
        tool={{ name: call.tool, kind: "unknown", correction: null }}
        armedAt={armedAt}
      />
    </Menu>
  );
  return (
    <Callout tone="neutral" action={menu}>
      If you know what this tool does, say so, and Sayso will judge it by that from now on.
    </Callout>
  );
}
