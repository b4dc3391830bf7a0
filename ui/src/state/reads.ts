import { keepPreviousData, queryOptions, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import type { HistoryFilter } from "../generated/HistoryFilter";
import { desktop, query } from "../transport";

const PAGE = 60;
const NEWEST = null as number | null;

export const cardRead = (id: number) =>
  queryOptions({ queryKey: ["card", id], queryFn: async () => (await query({ type: "card", id })).card });

export const rulesRead = queryOptions({
  queryKey: ["rules"],
  queryFn: async () => (await query({ type: "rules" })).rules,
});

export const overviewRead = queryOptions({
  queryKey: ["overview"],
  queryFn: async () => (await query({ type: "overview" })).overview,
});

export const appsRead = queryOptions({ queryKey: ["apps"], queryFn: () => query({ type: "apps" }) });

export const desktopRead = queryOptions({
  queryKey: ["desktop"],
  queryFn: () => desktop({ type: "refresh" }),
  // Agents' settings change behind our back, so look again whenever the person comes back.
  refetchOnWindowFocus: "always",
});

export const useCard = (id: number) => useQuery(cardRead(id));
export const useRules = () => useQuery(rulesRead);
export const useOverview = () => useQuery(overviewRead);
export const useApps = () => useQuery(appsRead);
export const useDesktop = () => useQuery(desktopRead);
export const useFreshDesktop = () => useQuery({ ...desktopRead, refetchOnMount: "always" });

export const useTimeline = (thread: number) =>
  useInfiniteQuery({
    queryKey: ["timeline", thread],
    queryFn: ({ pageParam }) => query({ type: "timeline", thread, before: pageParam, limit: PAGE }),
    initialPageParam: NEWEST,
    getNextPageParam: ({ entries, more }) => (more ? entries[0]?.id : undefined),
  });

export const useHistory = (filter: Omit<HistoryFilter, "before" | "limit">, limit = PAGE) =>
  useInfiniteQuery({
    queryKey: ["history", filter, limit],
    queryFn: ({ pageParam }) => query({ type: "history", filter: { ...filter, before: pageParam, limit } }),
    initialPageParam: NEWEST,
    getNextPageParam: ({ actions, more }) => (more ? actions.at(-1)?.id : undefined),
    placeholderData: keepPreviousData,
  });
