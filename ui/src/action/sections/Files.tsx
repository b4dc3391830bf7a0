import { File, Files as FilesIcon, Folder } from "lucide-react";
import { Tag } from "../../controls/Tag";
import type { Section } from "../../generated/Section";
import { count, number, size } from "../../text/format";
import { Text } from "../../text/Text";
import { Box } from "./Box";

export function Files({
  title,
  files,
  count: total,
  bytes,
  only_copies,
}: Extract<Section, { type: "files" }>) {
  const summary = [
    count(total, files.some(({ folder }) => folder) ? "item" : "file"),
    size(bytes),
    only_copies > 0 && `${number(only_copies)} not in Git`,
  ];
  return (
    <Box
      icon={FilesIcon}
      title={title}
      summary={summary.filter(Boolean).join(" · ")}
      unlisted={total - files.length}
    >
      <ul className="listing">
        {files.map((file, index) => (
          <li key={index}>
            {file.folder ? <Folder /> : <File />}
            <code>
              <Text>{file.path}</Text>
            </code>
            {file.outside_project && <Tag tone="waiting">Outside the project</Tag>}
            {file.only_copy && <Tag tone="danger">Not in Git</Tag>}
            <span className="listing-size">{size(file.bytes)}</span>
          </li>
        ))}
      </ul>
    </Box>
  );
}
