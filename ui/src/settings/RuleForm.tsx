import { useState } from "react";
import { Choice } from "../controls/Choice";
import type { Kind } from "../generated/Kind";
import type { Ruling } from "../generated/Ruling";
import type { Scope } from "../generated/Scope";
import { send } from "../state/intents";
import { RULINGS } from "../text/wording";
import { TARGETS, targetOf, type TargetType } from "./target";
import { TextForm } from "./TextForm";

const COVERS = [
  { kind: "delete", label: "Even when it deletes" },
  { kind: "send", label: "Even when it sends or posts" },
] as const;

export function RuleForm({ scope }: { scope: Scope }) {
  const [ruling, setRuling] = useState<Ruling>("ask");
  const [type, setType] = useState<TargetType>("command");
  const [covers, setCovers] = useState<Kind[]>([]);
  const allows = ruling === "allow";

  async function add(text: string) {
    const done = await send({
      type: "add-rule",
      rule: { ruling, scope, target: targetOf(type, text), covers: allows ? covers : [] },
    });
    if (done) setCovers([]);
    return done;
  }

  return (
    <div className="row rule-form">
      <Choice label="Ruling" value={ruling} options={RULINGS} onChange={setRuling} />
      <Choice label="Applies to" value={type} options={TARGETS} onChange={setType} />
      <TextForm
        label={TARGETS[type].label}
        placeholder={`For example, ${TARGETS[type].example}`}
        verb="Add rule"
        onSave={add}
      />
      {allows && (
        <div className="covers">
          {COVERS.map(({ kind, label }) => (
            <label key={kind}>
              <input
                type="checkbox"
                checked={covers.includes(kind)}
                onChange={({ target }) =>
                  setCovers(target.checked ? [...covers, kind] : covers.filter((other) => other !== kind))
                }
              />
              {label}
            </label>
          ))}
        </div>
      )}
    </div>
  );
}
