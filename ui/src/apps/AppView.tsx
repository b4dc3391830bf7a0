import { useState } from "react";
import { Callout } from "../controls/Callout";
import { BotChoice } from "../controls/BotChoice";
import { Failure } from "../controls/Empty";
import { Group, Row } from "../controls/Group";
import { Crumb, PageBody, PageHeader } from "../controls/Page";
import { RulingSegments } from "../controls/RulingSegments";
import { Switch } from "../controls/Switch";
import { useMore } from "../controls/useMore";
import type { Bot } from "../generated/Bot";
import { useApps, useRules } from "../state/reads";
import { RULINGS } from "../text/wording";
import { accessTo, type AccessTo } from "./access";
import { appTitle, sameName } from "./toolKinds";
import { ToolRow } from "./ToolRow";

const STRETCH = 50;

function WholeApp({ access }: { access: AccessTo }) {
  const { ruling, limited, forAll, setRuling, setLimited } = access(null);
  const inherited = forAll?.ruling ? ` It is on ${RULINGS[forAll.ruling].label} for all bots.` : "";
  return (
    <Group title="Access">
      <Row label="The whole app" hint={`Allow here never lets a send or a delete through.${inherited}`}>
        <RulingSegments label="The whole app" value={ruling} onChange={setRuling} />
      </Row>
      <Row
        label="Read-only access"
        hint={
          forAll?.limited
            ? "It is on for all bots, so it holds for this one too."
            : "Blocks every tool that isn’t known to only read. No approval widens it."
        }
      >
        <Switch label="Read-only access" on={limited} onChange={setLimited} />
      </Row>
    </Group>
  );
}

/** `first` is the bot whose overrides are shown at first. */
export function AppView({ name, bots, first }: { name: string | null; bots: Bot[]; first?: number }) {
  const [bot, setBot] = useState(first ?? null);
  const apps = useApps();
  const rules = useRules();
  const tools = apps.data?.apps.find((app) => sameName(app.name, name))?.tools ?? [];
  const { limit, more } = useMore(tools.length, STRETCH);
  const failed = [apps, rules].find(({ error }) => error);
  const access = apps.data && rules.data && accessTo(name, bot, rules.data, apps.data.limits);

  return (
    <>
      <PageHeader title={appTitle(name)} lead={<Crumb to={{ type: "apps" }} label="Apps" />}>
        <span className="aside">Settings for</span>
        <BotChoice bots={bots} value={bot} onChange={setBot} />
      </PageHeader>
      <PageBody>
        {failed && <Failure error={failed.error} retry={failed.refetch} />}
        {tools.some(({ changed }) => changed) && (
          <Callout tone="waiting">
            This app changed how it defines a tool. No Allow covers that tool until you allow it again.
          </Callout>
        )}
        {access && name !== null && <WholeApp access={access} />}
        {access && (
          <Group
            title="Tools"
            hint="A tool’s own setting wins over the app’s. Allow on a tool covers what it does, even sending or deleting."
          >
            {tools.slice(0, limit).map((tool) => (
              <ToolRow key={tool.name} app={name} tool={tool} access={access} />
            ))}
            {more}
          </Group>
        )}
      </PageBody>
    </>
  );
}
