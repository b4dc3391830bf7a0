import { Pencil } from "lucide-react";
import { useState } from "react";
import { Details } from "../action/Details";
import { AllowButton, RefuseButton } from "../arming/AnswerButton";
import { useArming } from "../arming/useArming";
import { Button } from "../controls/Button";
import type { Answer } from "../generated/Answer";
import type { Card } from "../generated/Card";
import type { Command } from "../generated/Command";
import type { Summary } from "../generated/Summary";
import { Text } from "../text/Text";
import { Answers } from "./Answers";
import { Editor } from "./Editor";
import { Frame, Scroller } from "./Frame";
import { NoteForm } from "./NoteForm";
import { Pager } from "./Pager";
import { UnknownTool } from "./UnknownTool";
import { useAllowAll } from "./useAllowAll";
import { verbsOf } from "./verbs";

interface Props {
  card: Card;
  queue: Summary[];
  busy: boolean;
  answer: (command: Command) => void;
}

export function Panel({ card, queue, busy, answer }: Props) {
  const request = { id: card.id, revision: card.revision };
  const key = `${card.id}.${card.revision}`;
  // A form belongs to the request that it was opened on, and to no other.
  const [opened, setOpened] = useState<{ form: "edit" | "note"; key: string } | null>(null);
  const form = opened?.key === key ? opened.form : null;
  const arming = useArming(card, form === null && !busy);
  const all = useAllowAll(card, arming.armedAt !== null, queue);

  const reply = (given: Answer) => answer({ type: "answer", request, answer: given });
  const close = () => {
    setOpened(null);
    document.getElementById("dock")?.focus();
  };
  const edit = card.editable && form === null && (
    <Button look="quiet" small onClick={() => setOpened({ form: "edit", key })}>
      <Pencil />
      Edit
    </Button>
  );

  return (
    <Frame
      card={card}
      label="Pending approval"
      byline={
        <Text>{`${card.call ? `${card.bot} is asking` : "You asked for this"} · Pending approval`}</Text>
      }
      tools={edit}
    >
      {form === "edit" && card.call ? (
        <Editor request={request} call={card.call} onClose={close} />
      ) : (
        <Scroller key={key}>
          <Details card={card} />
          <UnknownTool card={card} armedAt={arming.armedAt} />
        </Scroller>
      )}
      {form === "note" && (
        <NoteForm
          verb={verbsOf(card).redirect}
          onClose={close}
          onSend={(note) => reply({ type: "deny-and-send", note })}
        />
      )}
      {form === null && (
        <footer className="panel-foot">
          <div className="panel-queue">
            {card.call && (
              <RefuseButton
                key={key}
                look="quiet"
                onPress={() => answer({ type: "cancel-turn", thread: card.thread })}
              >
                Cancel turn
              </RefuseButton>
            )}
            <Pager id={card.id} queue={queue} />
            {all.length > 1 && (
              <AllowButton
                key={`all ${key}`}
                arming={arming}
                onPress={() => answer({ type: "allow-all", requests: all })}
              >
                Allow all {all.length}
              </AllowButton>
            )}
          </div>
          <Answers
            key={key}
            card={card}
            arming={arming}
            reply={reply}
            onNote={() => setOpened({ form: "note", key })}
          />
        </footer>
      )}
    </Frame>
  );
}
