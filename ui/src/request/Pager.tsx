import { ChevronLeft, ChevronRight } from "lucide-react";
import { IconButton } from "../controls/Button";
import type { Summary } from "../generated/Summary";
import { openRequest } from "../state/navigation";

export function Pager({ id, queue }: { id: number; queue: Summary[] }) {
  const index = queue.findIndex((request) => request.id === id);
  if (queue.length < 2 || index < 0) return null;
  const turn = (by: number) => () => void openRequest(queue.at((index + by) % queue.length)?.id ?? id);
  return (
    <div className="pager">
      <IconButton icon={ChevronLeft} label="Previous request" onClick={turn(-1)} />
      <span role="status">{`${index + 1} of ${queue.length}`}</span>
      <IconButton icon={ChevronRight} label="Next request" onClick={turn(1)} />
    </div>
  );
}
