import { Blocks } from "lucide-react";
import { Avatar } from "../controls/Avatar";
import { Empty, Failure } from "../controls/Empty";
import { Group } from "../controls/Group";
import { LinkRow } from "../controls/LinkRow";
import { PageBody, PageHeader } from "../controls/Page";
import { Tag } from "../controls/Tag";
import { useApps } from "../state/reads";
import { count } from "../text/format";
import { Servers } from "./Servers";
import { appTitle, sameName } from "./toolKinds";

export function AppsView() {
  const { data, error, refetch } = useApps();
  const readOnly = (app: string | null) =>
    data?.limits.some((limit) => limit.bot === null && limit.tool === null && sameName(limit.app, app));
  return (
    <>
      <PageHeader title="Apps" />
      <PageBody>
        {error && <Failure error={error} retry={refetch} />}
        {data?.apps.length === 0 && (
          <Empty icon={Blocks} title="No apps yet">
            A connected app appears here when a bot first lists or uses its tools.
          </Empty>
        )}
        {!!data?.apps.length && (
          <Group title="Connected apps" hint="Decide what each may do, tool by tool.">
            {data.apps.map(({ name, tools }) => (
              <LinkRow
                key={name}
                to={{ type: "app", app: name }}
                icon={<Avatar name={appTitle(name)} />}
                label={appTitle(name)}
                hint={count(tools.length, "tool")}
              >
                {tools.some(({ changed }) => changed) && <Tag tone="waiting">Definition changed</Tag>}
                {readOnly(name) && <Tag tone="good">Read-only</Tag>}
              </LinkRow>
            ))}
          </Group>
        )}
        <Servers />
      </PageBody>
    </>
  );
}
