import { useState } from "react";
import { Avatar } from "../controls/Avatar";
import { Text } from "../text/Text";
import { Time } from "../text/Time";

const isLong = (text: string) => text.length > 1000 || text.split("\n", 13).length > 12;

/** A bot's reply or, without `bot`, the person's prompt. */
export function Message({ text, at, bot }: { text: string; at: number; bot?: string }) {
  const [open, setOpen] = useState(false);
  const long = isLong(text);
  return (
    <div className={bot === undefined ? "message prompt" : "message"}>
      <div className="message-head">
        {bot !== undefined && <Avatar name={bot} />}
        <strong>
          <Text>{bot ?? "You"}</Text>
        </strong>
        <Time at={at} />
      </div>
      <p data-folded={long && !open}>
        <Text block>{text.replaceAll("\r\n", "\n")}</Text>
      </p>
      {long && (
        <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
