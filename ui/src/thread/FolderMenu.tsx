import { CheckboxItem, Item, Label } from "@radix-ui/react-dropdown-menu";
import { ChevronDown, Folder, FolderLock } from "lucide-react";
import { Button } from "../controls/Button";
import { Labelled, Menu, type Openable } from "../controls/Menu";
import type { Thread } from "../generated/Thread";
import { send } from "../state/intents";
import { go } from "../state/navigation";
import { baseName } from "../text/format";
import { Path } from "../text/Path";
import { plain } from "../text/reveal";

export function FolderMenu({ thread, ...openable }: Openable & { thread: Thread }) {
  const on = thread.ask_each_action;
  const name = plain(baseName(thread.folder));
  const trigger = (
    <Button look="quiet" className="choice folder-button" aria-label={`Folder: ${name}`}>
      {on ? <FolderLock /> : <Folder />}
      <span className="clip">{name}</span>
      <ChevronDown className="chevron" />
    </Button>
  );
  return (
    <Menu trigger={trigger} {...openable}>
      <Label className="menu-label">
        This PC · <Path>{thread.folder}</Path>
      </Label>
      <CheckboxItem
        className="menu-item"
        checked={on}
        onSelect={(event) => event.preventDefault()}
        onCheckedChange={(on) => void send({ type: "set-ask-each-action", thread: thread.id, on })}
      >
        <Labelled
          label="Ask before each action"
          hint="Holds everything that this thread does on this computer, even reading, at every level."
        />
        <span className="switch" data-state={on ? "checked" : "unchecked"}>
          <span />
        </span>
      </CheckboxItem>
      <Item className="menu-item" onSelect={() => go({ type: "space", folder: thread.folder })}>
        <Labelled label="Customize this space" hint="A level and rules for every thread in this folder." />
      </Item>
    </Menu>
  );
}
