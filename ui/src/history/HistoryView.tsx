import { History, Search } from "lucide-react";
import { useState } from "react";
import { ActionRow } from "../action/ActionRow";
import { BotChoice } from "../controls/BotChoice";
import { Button } from "../controls/Button";
import { Choice } from "../controls/Choice";
import { Empty, Failure } from "../controls/Empty";
import { PageBody, PageHeader } from "../controls/Page";
import type { Bot } from "../generated/Bot";
import type { Status } from "../generated/Status";
import { useHistory } from "../state/reads";
import { byDay, count, day } from "../text/format";
import { STATUSES } from "../text/wording";

export function HistoryView({ bots }: { bots: Bot[] }) {
  const [search, setSearch] = useState("");
  const [bot, setBot] = useState<number | null>(null);
  const [status, setStatus] = useState<Status | "any">("any");
  const { data, error, refetch, hasNextPage, fetchNextPage } = useHistory({
    search,
    bot,
    status: status === "any" ? null : status,
  });
  const actions = data?.pages.flatMap((page) => page.actions);
  const filtered = search !== "" || bot !== null || status !== "any";

  return (
    <>
      <PageHeader title="History" />
      <div className="filters column" role="search">
        <label className="search">
          <Search />
          <input
            id="search"
            type="search"
            aria-label="Search history"
            placeholder="Search commands, files and sites"
            spellCheck={false}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </label>
        <BotChoice bots={bots} value={bot} onChange={setBot} />
        <Choice
          label="Outcome"
          value={status}
          options={{ any: { label: "Any outcome" }, ...STATUSES }}
          onChange={setStatus}
        />
        <span className="spoken" role="status">
          {filtered && actions && `${count(actions.length, "action")}${hasNextPage ? " and more" : ""}`}
        </span>
      </div>
      <PageBody>
        {error && <Failure error={error} retry={refetch} />}
        {actions?.length === 0 &&
          (filtered ? (
            <Empty icon={Search} title="Nothing matches">
              Try fewer words, or another bot or outcome.
            </Empty>
          ) : (
            <Empty icon={History} title="No actions yet">
              Everything that your bots do or ask for is recorded here, with the reason.
            </Empty>
          ))}
        {byDay(actions ?? []).map(({ at, items }) => (
          <section key={day(at)}>
            <h2 className="list-heading">{day(at)}</h2>
            {items.map((action) => (
              <ActionRow key={action.id} action={action} apart />
            ))}
          </section>
        ))}
        {hasNextPage && (
          <Button small className="load-more" onClick={() => void fetchNextPage()}>
            Show older
          </Button>
        )}
      </PageBody>
    </>
  );
}
