import { History, X } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "../controls/Button";
import { Confirm } from "../controls/Confirm";
import { Row } from "../controls/Group";
import { Switch } from "../controls/Switch";
import { Tag } from "../controls/Tag";
import type { RuleChange } from "../generated/RuleChange";
import type { SavedRule } from "../generated/SavedRule";
import { send } from "../state/intents";
import { moment } from "../text/format";
import { plain } from "../text/reveal";
import { RULING_TONES, RULINGS } from "../text/wording";
import { PreviewChange } from "./PreviewChange";

export function RuleRow({ rule: { id, described, ruling, enabled, created } }: { rule: SavedRule }) {
  const [previewed, setPreviewed] = useState<RuleChange | null>(null);
  const remove = () => void send({ type: "remove-rule", id });
  const tag = <Tag tone={enabled ? RULING_TONES[ruling] : "neutral"}>{RULINGS[ruling].label}</Tag>;

  function flip(enabled: boolean) {
    setPreviewed(null);
    void send({ type: "switch-rule", id, enabled });
  }

  return (
    <div>
      <Row id={`rule-${id}`} icon={tag} label={described} hint={`Added ${moment(created)}`}>
        <IconButton
          icon={History}
          label="Preview change"
          onClick={() => setPreviewed({ type: "switch", id, enabled: !enabled })}
        />
        <Switch label={plain(described)} on={enabled} onChange={flip} />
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
      {previewed && <PreviewChange change={previewed} onClose={() => setPreviewed(null)} />}
    </div>
  );
}
