import { useState, type ComponentProps } from "react";
import { Button } from "./Button";

interface Props extends Pick<ComponentProps<"input">, "placeholder" | "type"> {
  label: string;
  verb: string;
  saved?: string;
  /** Resolves with something when the text was taken. Otherwise it stays, to be corrected. */
  onSave: (text: string) => Promise<unknown>;
}

export function TextForm({ label, verb, saved = "", onSave, ...input }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const text = typed ?? saved;
  return (
    <form
      className="text-form"
      onSubmit={(event) => {
        event.preventDefault();
        void onSave(text).then((done) => done && setTyped(null));
      }}
    >
      <input
        {...input}
        aria-label={label}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit" disabled={text === saved || text.trim() === ""}>
        {verb}
      </Button>
    </form>
  );
}
