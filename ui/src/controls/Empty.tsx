import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Text } from "../text/Text";
import { asGateError } from "../transport";
import { Button } from "./Button";

interface Props {
  icon: LucideIcon;
  title: string;
  children: string;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: Props) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2>{title}</h2>
      <p>
        <Text>{children}</Text>
      </p>
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <div className="failure" role="alert">
      <Empty
        icon={CircleAlert}
        title="This couldn’t be shown"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {asGateError(error).message}
      </Empty>
    </div>
  );
}
