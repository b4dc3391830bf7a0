import { useState } from "react";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import type { Rule } from "../generated/Rule";
import type { RuleChange } from "../generated/RuleChange";
import type { Ruling } from "../generated/Ruling";
import type { Scope } from "../generated/Scope";
import type { Thread } from "../generated/Thread";
import { send } from "../state/intents";
import { keysOf, RULINGS } from "../text/wording";
import { PreviewChange } from "./PreviewChange";
import { TARGETS, targetOf, type TargetType } from "./target";

const COVERS = { delete: "Even when it deletes", send: "Even when it sends or posts" };
const UNTYPED = { text: "", delete: false, send: false };
const BLANK = { ...UNTYPED, ruling: "ask" as Ruling, type: "command" as TargetType, where: "all" };

/** `threads` are those that the rule may be narrowed to. */
export function RuleForm({ scope, threads }: { scope: Scope; threads: Thread[] }) {
  const [draft, setDraft] = useState(BLANK);
  const [previewed, setPreviewed] = useState<RuleChange | null>(null);
  const { ruling, type, text } = draft;
  const places = Object.fromEntries(threads.map(({ id, title }) => [`thread-${id}`, { label: title }]));
  const thread = threads.find(({ id }) => draft.where === `thread-${id}`);
  const empty = text.trim() === "";
  const rule: Rule = {
    ruling,
    target: targetOf(type, text),
    scope: thread ? { type: "thread", thread: thread.id } : scope,
    covers: keysOf(COVERS).filter((kind) => ruling === "allow" && draft[kind]),
  };

  function change(part: Partial<typeof BLANK>) {
    setDraft((draft) => ({ ...draft, ...part }));
    setPreviewed(null);
  }

  return (
    <div>
      <form
        className="row rule-form"
        onSubmit={(event) => {
          event.preventDefault();
          void send({ type: "add-rule", rule }).then((done) => done && change(UNTYPED));
        }}
      >
        <Choice label="Ruling" value={ruling} options={RULINGS} onChange={(ruling) => change({ ruling })} />
        <Choice label="Applies to" value={type} options={TARGETS} onChange={(type) => change({ type })} />
        <input
          aria-label={TARGETS[type].label}
          placeholder={`For example, ${TARGETS[type].example}`}
          spellCheck={false}
          value={text}
          onChange={({ target }) => change({ text: target.value })}
        />
        {threads.length > 0 && (
          <Choice<string>
            label="Where"
            value={thread ? draft.where : "all"}
            options={{ all: { label: "All its threads" }, ...places }}
            onChange={(where) => change({ where })}
          />
        )}
        <div className="rule-form-foot">
          {ruling === "allow" &&
            keysOf(COVERS).map((kind) => (
              <label key={kind}>
                <input
                  type="checkbox"
                  checked={draft[kind]}
                  onChange={({ target }) => change({ [kind]: target.checked })}
                />
                {COVERS[kind]}
              </label>
            ))}
          <div className="buttons">
            <Button look="quiet" disabled={empty} onClick={() => setPreviewed({ type: "add", rule })}>
              Preview change
            </Button>
            <Button type="submit" disabled={empty}>
              Add rule
            </Button>
          </div>
        </div>
      </form>
      {previewed && <PreviewChange change={previewed} onClose={() => setPreviewed(null)} />}
    </div>
  );
}
