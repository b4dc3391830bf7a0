import { Failure } from "../controls/Empty";
import type { Overview } from "../generated/Overview";
import { Dock } from "../request/Dock";
import { useTimeline } from "../state/reads";
import { ThreadHeader } from "./ThreadHeader";
import { Timeline } from "./Timeline";

export function ThreadView({ id, overview }: { id: number; overview: Overview }) {
  const { data, error, refetch, hasNextPage, fetchNextPage } = useTimeline(id);
  const thread = overview.threads.find((thread) => thread.id === id) ?? data?.pages[0]?.thread;
  const bot = overview.bots.find((bot) => bot.id === thread?.bot);

  return (
    <>
      {thread && bot && <ThreadHeader thread={thread} bot={bot} />}
      <div className="thread">
        {error ? (
          <Failure error={error} retry={refetch} />
        ) : (
          <Timeline
            bot={bot?.name ?? ""}
            entries={data?.pages.toReversed().flatMap((page) => page.entries)}
            onEarlier={hasNextPage ? () => void fetchNextPage() : undefined}
          />
        )}
        <Dock thread={id} waiting={overview.waiting} />
      </div>
    </>
  );
}
