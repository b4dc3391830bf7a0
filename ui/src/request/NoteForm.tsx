import { useState, type KeyboardEvent } from "react";
import { RefuseButton } from "../arming/AnswerButton";
import { Button } from "../controls/Button";

interface Props {
  verb: string;
  onSend: (note: string) => void;
  onClose: () => void;
}

export function NoteForm({ verb, onSend, onClose }: Props) {
  const [note, setNote] = useState("");

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (note.trim() !== "") onSend(note);
  }

  return (
    <footer className="panel-foot">
      <label className="field note-field">
        What should change?
        <textarea
          autoFocus
          rows={2}
          value={note}
          onChange={({ target }) => setNote(target.value)}
          onKeyDown={onKeyDown}
        />
      </label>
      <p className="outcome">It doesn’t run, and the bot carries on with your note.</p>
      <div className="buttons">
        <Button look="quiet" onClick={onClose}>
          Back
        </Button>
        <RefuseButton onPress={() => onSend(note)}>{verb}</RefuseButton>
      </div>
    </footer>
  );
}
