import { useEffect, useState } from "react";
import { Avatar } from "../controls/Avatar";
import { LevelMenu } from "../controls/LevelMenu";
import { Crumb, PageHeader } from "../controls/Page";
import type { Bot } from "../generated/Bot";
import type { Thread } from "../generated/Thread";
import { send } from "../state/intents";
import { setMenu, useNavigation, type ThreadMenu } from "../state/navigation";
import { FolderMenu } from "./FolderMenu";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The gate sends no event when a lock runs out. */
function useLocked(until: number | null) {
  const [passed, setPassed] = useState<number | null>(null);
  useEffect(() => {
    if (until === null) return;
    const timer = setTimeout(() => setPassed(until), Math.min(until - Date.now(), LONGEST_TIMER_MS));
    return () => clearTimeout(timer);
  }, [until]);
  return until !== null && passed !== until;
}

export function ThreadHeader({ thread, bot }: { thread: Thread; bot: Bot }) {
  const menu = useNavigation((state) => state.menu);
  const openable = (name: ThreadMenu) => ({
    open: menu === name,
    onOpenChange: (open: boolean) => {
      if (open || useNavigation.getState().menu === name) setMenu(open ? name : null);
    },
  });
  const lead = <Crumb to={{ type: "bot", bot: bot.id }} label={bot.name} icon={<Avatar name={bot.name} />} />;

  return (
    <PageHeader title={thread.title} lead={lead}>
      <FolderMenu thread={thread} {...openable("folder")} />
      <LevelMenu
        look="quiet"
        value={thread.level}
        locked={useLocked(thread.locked_until)}
        onChange={(level) => void send({ type: "set-thread-level", thread: thread.id, level })}
        {...openable("level")}
      />
    </PageHeader>
  );
}
