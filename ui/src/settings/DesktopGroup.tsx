import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { Switch } from "../controls/Switch";
import type { DesktopState } from "../generated/DesktopState";
import { askDesktop } from "../state/intents";
import { inform } from "../state/notice";
import { Group, Row } from "../controls/Group";
import { TryIt } from "./TryIt";

async function testNotification() {
  if (await askDesktop({ type: "test-notification" }))
    inform("Sent. If nothing appeared, check Do Not Disturb.");
}

export function DesktopGroup({ desktop }: { desktop: DesktopState }) {
  const { start_at_login, notification_problem, tray_problem, pause_shortcut } = desktop;
  return (
    <Group id="desktop" title="This desktop">
      <Row label="Start at login" hint="Otherwise Sayso starts with a bot’s first action.">
        <Switch
          label="Start at login"
          on={start_at_login}
          onChange={(on) => void askDesktop({ type: "set-start-at-login", on })}
        />
      </Row>
      <Row label="Notifications" hint="A click on one opens the request. It never approves.">
        <Button onClick={() => void testNotification()}>Send a test notification</Button>
      </Row>
      {notification_problem && <Callout tone="waiting">{notification_problem}</Callout>}
      {tray_problem && <Callout tone="waiting">{tray_problem}</Callout>}
      <Row
        label="Shortcut for Pause all bots"
        hint={pause_shortcut ? "It works from any program." : "This desktop didn’t let Sayso register one."}
      >
        {pause_shortcut && <kbd>{pause_shortcut}</kbd>}
      </Row>
      <TryIt />
    </Group>
  );
}
