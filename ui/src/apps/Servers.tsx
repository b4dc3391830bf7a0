import { SettingsDiff } from "../agents/SettingsDiff";
import { Button } from "../controls/Button";
import { Callout } from "../controls/Callout";
import { Confirm } from "../controls/Confirm";
import { Group, Row } from "../controls/Group";
import { Tag } from "../controls/Tag";
import type { AppServer } from "../generated/AppServer";
import { askDesktop } from "../state/intents";
import { inform } from "../state/notice";
import { useFreshDesktop } from "../state/reads";
import { tilde } from "../text/format";
import { plain } from "../text/reveal";

interface Props {
  server: AppServer;
  home: string;
}

function Move({
  server: { key, agent_name, file },
  home,
  behind,
  verb,
}: Props & { behind: boolean; verb: string }) {
  const intent = { type: "switch-app-server", key, behind_sayso: behind } as const;
  return (
    <Confirm
      question={plain(behind ? `Put ${key.name} behind Sayso?` : `Take ${key.name} out from behind Sayso?`)}
      detail={`This changes ${tilde(file, home)}.`}
      evidence={<SettingsDiff intent={intent} />}
      verb={verb}
      onConfirm={() =>
        void askDesktop(intent).then((done) => done && inform(`Restart ${agent_name} if it is running.`))
      }
    >
      <Button>{verb}</Button>
    </Confirm>
  );
}

function Server({ server, home }: Props) {
  const { key, agent_name, target, behind_sayso, problem } = server;
  const hint = [agent_name, key.project && tilde(key.project, home), target].filter(Boolean).join(" · ");
  return (
    <div role="group" aria-label={plain(`${key.name} in ${agent_name}`)}>
      <Row label={key.name} hint={hint}>
        {behind_sayso && (
          <Tag tone={problem ? "waiting" : "good"}>{problem ? "Not working" : "Behind Sayso"}</Tag>
        )}
        {behind_sayso && problem && <Move server={server} home={home} behind verb="Mend" />}
        {behind_sayso && <Move server={server} home={home} behind={false} verb="Take out" />}
        {!behind_sayso && !problem && <Move server={server} home={home} behind verb="Put behind Sayso" />}
      </Row>
      {problem && <Callout tone="waiting">{problem}</Callout>}
    </div>
  );
}

/** The MCP servers that agents' settings name. */
export function Servers() {
  const { data } = useFreshDesktop();
  if (!data) return null;
  const { servers, problems } = data.app_servers;
  return (
    <>
      <Group
        title="MCP servers in your agents’ settings"
        hint="Behind Sayso, a server’s tool calls are guarded even where the agent’s hooks miss them."
      >
        {servers.map((server) => (
          <Server key={JSON.stringify(server.key)} server={server} home={data.home} />
        ))}
        {servers.length === 0 && <p className="row aside">None found.</p>}
      </Group>
      <Callout tone="waiting">{problems}</Callout>
    </>
  );
}
