import { useState } from "react";
import { Failure } from "../controls/Empty";
import { Group } from "../controls/Group";
import { useMore } from "../controls/useMore";
import type { SavedRule } from "../generated/SavedRule";
import type { Scope } from "../generated/Scope";
import type { Thread } from "../generated/Thread";
import { useRules } from "../state/reads";
import { RuleForm } from "./RuleForm";
import { RuleRow } from "./RuleRow";
import { homeOf } from "./scope";

const STRETCH = 30;

function List({ rules, spot }: { rules: SavedRule[]; spot?: string }) {
  const [search, setSearch] = useState("");
  const found = rules.filter(({ described }) =>
    described.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const { limit, more } = useMore(found.length, STRETCH);
  return (
    <>
      {(rules.length > STRETCH || search !== "") && (
        <div className="row">
          <input
            type="search"
            aria-label="Find a rule"
            placeholder="Find a rule"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </div>
      )}
      {found
        .filter(({ id }, index) => index < limit || spot === `rule-${id}`)
        .map((rule) => (
          <RuleRow key={rule.id} rule={rule} />
        ))}
      {more}
    </>
  );
}

interface Props {
  title: string;
  /** A bot's rules include those of its threads. */
  scope: Scope;
  threads: Thread[];
  spot?: string;
}

export function Rules({ title, scope, threads, spot }: Props) {
  const { data = [], error, refetch } = useRules();
  if (error) return <Failure error={error} retry={refetch} />;

  const here = (other: Scope) => JSON.stringify(homeOf(other, threads)) === JSON.stringify(scope);
  const rules = data.filter((rule) => here(rule.scope));
  const allowing = rules.filter(({ ruling }) => ruling === "allow");

  return (
    <>
      <Group
        title={title}
        hint="For one command, folder, site, tool or app. The narrower rule wins; otherwise the stricter."
      >
        <List rules={rules.filter(({ ruling }) => ruling !== "allow")} spot={spot} />
        <RuleForm
          scope={scope}
          threads={threads.filter(({ bot, ended }) => !ended && here({ type: "bot", bot }))}
        />
      </Group>
      <Group title="Always allowed actions">
        <List rules={allowing} spot={spot} />
        {allowing.length === 0 && (
          <p className="row aside">
            None yet. Allow rules, and what you allow from a card’s More menu, are listed here.
          </p>
        )}
      </Group>
    </>
  );
}
