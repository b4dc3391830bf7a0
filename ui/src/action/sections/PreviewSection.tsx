import { FileCode, GitCommitHorizontal } from "lucide-react";
import type { Section } from "../../generated/Section";
import { count } from "../../text/format";
import { Text } from "../../text/Text";
import { Box } from "./Box";
import { Diff } from "./Diff";
import { Fields } from "./Fields";
import { Files } from "./Files";

function Commits({ title, commits, count: total }: Extract<Section, { type: "commits" }>) {
  return (
    <Box
      icon={GitCommitHorizontal}
      title={title}
      summary={count(total, "commit")}
      unlisted={total - commits.length}
    >
      <ul className="listing commits">
        {commits.map(({ id, subject }, index) => (
          <li key={index}>
            <code>
              <Text>{id}</Text>
            </code>
            <span>
              <Text>{subject}</Text>
            </span>
          </li>
        ))}
      </ul>
    </Box>
  );
}

export function PreviewSection({ section }: { section: Exclude<Section, { type: "caution" }> }) {
  switch (section.type) {
    case "files":
      return <Files {...section} />;
    case "diff":
      return <Diff {...section} />;
    case "commits":
      return <Commits {...section} />;
    case "fields":
      return <Fields {...section} />;
    case "script":
      return (
        <Box icon={FileCode} title={section.path} summary="Script">
          <pre className="script">
            <Text block>{section.content}</Text>
          </pre>
        </Box>
      );
  }
}
