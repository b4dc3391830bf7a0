import { X } from "lucide-react";
import { Button, IconButton } from "../controls/Button";
import { Confirm } from "../controls/Confirm";
import { Failure } from "../controls/Empty";
import { Switch } from "../controls/Switch";
import type { SavedRule } from "../generated/SavedRule";
import type { Scope } from "../generated/Scope";
import type { Thread } from "../generated/Thread";
import { send } from "../state/intents";
import { useRules } from "../state/reads";
import { moment } from "../text/format";
import { plain } from "../text/reveal";
import { RULINGS } from "../text/wording";
import { Group, Row } from "./Group";
import { RuleForm } from "./RuleForm";

const TONES = { allow: "good", ask: "waiting", block: "danger" };

function RuleRow({ rule, thread }: { rule: SavedRule; thread?: Thread }) {
  const { id, described, ruling } = rule;
  const remove = () => void send({ type: "remove-rule", id });
  const hint = [thread?.title, rule.session && "This session only", `Added ${moment(rule.created)}`];
  const tag = (
    <span className="tag" data-tone={rule.enabled ? TONES[ruling] : "neutral"}>
      {RULINGS[ruling].label}
    </span>
  );
  return (
    <Row id={`rule-${id}`} icon={tag} label={described} hint={hint.filter(Boolean).join(" · ")}>
      <Switch
        label={plain(described)}
        on={rule.enabled}
        onChange={(enabled) => void send({ type: "switch-rule", id, enabled })}
      />
      {ruling === "allow" ? (
        <Confirm
          question="Revoke this?"
          detail={`This will no longer apply: ${described}`}
          verb="Revoke"
          onConfirm={remove}
        >
          <Button small>Revoke</Button>
        </Confirm>
      ) : (
        <IconButton icon={X} label="Remove" onClick={remove} />
      )}
    </Row>
  );
}

/** The rules of one bot and its threads, or those for everywhere. */
export function Rules({ title, scope, threads }: { title: string; scope: Scope; threads: Thread[] }) {
  const { data = [], error, refetch } = useRules();
  if (error) return <Failure error={error} retry={refetch} />;

  const threadOf = (scope: Scope) => threads.find(({ id }) => scope.type === "thread" && id === scope.thread);
  // A rule for a thread too old to be listed falls to Settings, so that it can still be revoked.
  const botOf = (scope: Scope) => (scope.type === "bot" ? scope.bot : threadOf(scope)?.bot);
  const rules = data.filter((rule) => botOf(rule.scope) === botOf(scope));
  const rows = (allowing: boolean) =>
    rules
      .filter(({ ruling }) => (ruling === "allow") === allowing)
      .map((rule) => <RuleRow key={rule.id} rule={rule} thread={threadOf(rule.scope)} />);
  const allowed = rows(true);

  return (
    <>
      <Group
        title={title}
        hint="For one command, folder, site, tool or app. The narrower rule wins; otherwise the stricter."
      >
        {rows(false)}
        <RuleForm scope={scope} />
      </Group>
      <Group title="Always allowed actions">
        {allowed.length > 0 ? (
          allowed
        ) : (
          <p className="row aside">
            None yet. Allow rules, and what you allow from a card’s More menu, are listed here.
          </p>
        )}
      </Group>
    </>
  );
}
