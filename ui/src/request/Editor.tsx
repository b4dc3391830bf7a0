import { useState } from "react";
import { callFields, editedCall } from "../action/callFields";
import { Button } from "../controls/Button";
import type { Call } from "../generated/Call";
import type { Shown } from "../generated/Shown";
import { send } from "../state/intents";
import { complain } from "../state/notice";
import { Text } from "../text/Text";
import { Scroller } from "./Frame";

const rowsFor = (text: string) => Math.min(14, text.split("\n").length + Math.floor(text.length / 90));

export function Editor({ request, call, onClose }: { request: Shown; call: Call; onClose: () => void }) {
  const [typed, setTyped] = useState<Partial<Record<number, string>>>({});

  async function save() {
    if (await send({ type: "edit", request, call: editedCall(call, typed) })) onClose();
  }

  return (
    <>
      <Scroller>
        <div className="editor">
          {callFields(call).map(({ label, value }, index) => (
            <label key={index} className="field">
              <span>
                <Text>{label}</Text>
              </span>
              <textarea
                className="code"
                autoFocus={index === 0}
                spellCheck={false}
                rows={rowsFor(typed[index] ?? value)}
                value={typed[index] ?? value}
                onChange={({ target }) => setTyped({ ...typed, [index]: target.value })}
              />
            </label>
          ))}
        </div>
      </Scroller>
      <footer className="panel-foot">
        <p className="outcome">Saving runs nothing. The edited action is judged again, and waits for you.</p>
        <div className="buttons">
          <Button look="quiet" onClick={onClose}>
            Back
          </Button>
          <Button disabled={Object.keys(typed).length === 0} onClick={() => void save().catch(complain)}>
            Save
          </Button>
        </div>
      </footer>
    </>
  );
}
