import { useEffect, useState } from "react";
import { Avatar } from "../controls/Avatar";
import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { Confirm } from "../controls/Confirm";
import { Failure } from "../controls/Empty";
import { LevelMenu } from "../controls/LevelMenu";
import { Tag } from "../controls/Tag";
import type { AgentState } from "../generated/AgentState";
import type { Level } from "../generated/Level";
import { askDesktop } from "../state/intents";
import { useDesktop, useOverview } from "../state/reads";
import { moment, tilde } from "../text/format";
import { Row } from "../controls/Group";

function Agent({ state, home }: { state: AgentState; home: string }) {
  const { agent, name, installed, connected, problem } = state;
  const bot = useOverview().data?.bots.find((bot) => bot.agent === agent);
  const [picked, setPicked] = useState<Level | null>(null);
  const level = picked ?? bot?.level ?? "ask-to-change";
  const file = tilde(state.settings, home);
  const connect = () => void askDesktop({ type: "connect", agent, level });
  const heard = bot?.last_heard
    ? `Last heard from ${moment(bot.last_heard)}`
    : "Not heard from yet. Start a new session of it.";
  const offer = installed
    ? `Found on this computer. Connecting adds Sayso’s hooks to ${file}.`
    : "Not found on this computer.";

  return (
    <div>
      <Row icon={<Avatar name={name} />} label={name} hint={connected ? heard : offer}>
        {connected ? (
          <>
            <Tag tone={problem ? "waiting" : "good"}>{problem ? "Not guarded" : "Connected"}</Tag>
            <Confirm
              question={`Disconnect ${name}?`}
              detail={`Sayso takes its hooks out of ${file}, and no longer sees or stops what ${name} does.`}
              verb="Disconnect"
              onConfirm={() => void askDesktop({ type: "disconnect", agent })}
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
        <Callout
          tone="waiting"
          action={
            connected && (
              <Button small onClick={connect}>
                Connect again
              </Button>
            )
          }
        >
          {problem}
        </Callout>
      )}
    </div>
  );
}

export function Agents() {
  const { data, error, refetch } = useDesktop();
  useEffect(() => void refetch(), [refetch]);
  if (error) return <Failure error={error} retry={refetch} />;
  return data?.agents.map((state) => <Agent key={state.agent} state={state} home={data.home} />);
}
