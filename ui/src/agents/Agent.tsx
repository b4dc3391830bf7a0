import { useState } from "react";
import { Avatar } from "../controls/Avatar";
import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { Confirm } from "../controls/Confirm";
import { Disclosure } from "../controls/Disclosure";
import { Row } from "../controls/Group";
import { LevelMenu } from "../controls/LevelMenu";
import { Tag } from "../controls/Tag";
import type { AgentState } from "../generated/AgentState";
import type { Level } from "../generated/Level";
import { askDesktop } from "../state/intents";
import { useOverview } from "../state/reads";
import { moment, tilde } from "../text/format";
import { AllowList } from "./AllowList";
import { SettingsDiff } from "./SettingsDiff";

export function Agent({ state, home }: { state: AgentState; home: string }) {
  const { agent, name, installed, connected, problem, unseen } = state;
  const bot = useOverview().data?.bots.find((bot) => bot.agent === agent);
  const [picked, setPicked] = useState<Level | null>(null);
  const level = picked ?? bot?.level ?? "ask-to-change";
  const file = tilde(state.settings, home);
  const connecting = { type: "connect", agent, level } as const;
  const disconnecting = { type: "disconnect", agent } as const;
  const connect = () => void askDesktop(connecting);
  const heard = bot?.last_heard
    ? `Last heard from ${moment(bot.last_heard)}`
    : "Not heard from yet. Start a new session of it.";
  const offer = installed ? `Connecting adds Sayso to ${file}.` : "Not found on this computer.";
  const mend = connected && (
    <Button small onClick={connect}>
      Connect again
    </Button>
  );

  return (
    <div role="group" aria-label={name}>
      <Row icon={<Avatar name={name} />} label={name} hint={connected ? heard : offer}>
        {connected ? (
          <>
            <Tag tone={problem ? "waiting" : "good"}>{problem ? "Not guarded" : "Connected"}</Tag>
            <Confirm
              question={`Disconnect ${name}?`}
              detail={`Sayso takes itself out of ${file}, and no longer sees or stops what ${name} does.`}
              evidence={<SettingsDiff intent={disconnecting} />}
              verb="Disconnect"
              onConfirm={() => void askDesktop(disconnecting)}
            >
              <Button>Disconnect</Button>
            </Confirm>
          </>
        ) : (
          <>
            <LevelMenu value={level} onChange={setPicked} />
            <Button look={installed ? "primary" : "plain"} onClick={connect}>
              Connect
            </Button>
          </>
        )}
      </Row>
      {problem && (
        <Callout tone="waiting" action={mend}>
          {problem}
        </Callout>
      )}
      <div className="agent-more">
        {!connected && (
          <Disclosure label="Preview the change">
            <SettingsDiff intent={connecting} />
          </Disclosure>
        )}
        {unseen.length > 0 && (
          <Disclosure label="What it can do unseen">
            <Callout tone="neutral">{unseen}</Callout>
          </Disclosure>
        )}
        {connected && bot && <AllowList list={state.allow_list} bot={bot.id} />}
      </div>
    </div>
  );
}
