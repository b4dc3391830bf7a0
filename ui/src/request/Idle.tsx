import { ArrowRight, CircleCheck, Inbox } from "lucide-react";
import { Button } from "../controls/Button";
import type { Summary } from "../generated/Summary";
import { openRequest } from "../state/navigation";
import { count } from "../text/format";

export function Idle({ elsewhere }: { elsewhere: Summary[] }) {
  const [next] = elsewhere;
  return (
    <div className="idle">
      {next ? <Inbox /> : <CircleCheck />}
      <p>
        {next
          ? `Nothing waits here, but ${count(elsewhere.length, "request")} elsewhere.`
          : "Nothing is waiting for you."}
      </p>
      {next && (
        <Button small onClick={() => void openRequest(next.id)}>
          Next request
          <ArrowRight />
        </Button>
      )}
    </div>
  );
}
