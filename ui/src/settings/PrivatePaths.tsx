import { KeyRound, X } from "lucide-react";
import { IconButton } from "../controls/Button";
import { send } from "../state/intents";
import { tilde } from "../text/format";
import { plain } from "../text/reveal";
import { Group, Row } from "../controls/Group";
import { TextForm } from "../controls/TextForm";

export function PrivatePaths({ paths, home }: { paths: string[]; home?: string }) {
  const save = (paths: string[]) => send({ type: "set-private-paths", paths });
  return (
    <Group title="Private paths" hint="Reading these counts as reading a secret, like keys and .env files.">
      {paths.map((path) => (
        <Row key={path} icon={<KeyRound />} label={tilde(path, home)}>
          <IconButton
            icon={X}
            label={`Remove ${plain(path)}`}
            onClick={() => void save(paths.filter((other) => other !== path))}
          />
        </Row>
      ))}
      <div className="row">
        <TextForm
          label="A private file or folder"
          placeholder="For example, ~/Documents/taxes"
          verb="Add path"
          onSave={(path) => save([...paths, path.trim()])}
        />
      </div>
    </Group>
  );
}
