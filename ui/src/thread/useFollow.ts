import { useEffect, useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 40;

/** Keeps a log at its end as entries arrive, unless the person has scrolled up; earlier ones never shift it. */
export function useFollow(first: number | undefined, last: number | undefined) {
  const ref = useRef<HTMLDivElement>(null);
  const fromEnd = useRef(0);

  useEffect(() => {
    const log = ref.current;
    if (!log) return;
    let height = log.clientHeight;
    const measure = () => {
      // A scroll that comes with a resize isn't the person's.
      if (log.clientHeight === height) fromEnd.current = log.scrollHeight - log.scrollTop - height;
    };
    const resized = new ResizeObserver(() => {
      height = log.clientHeight;
      if (fromEnd.current < NEAR_END_PX) log.scrollTop = log.scrollHeight;
    });
    resized.observe(log);
    log.addEventListener("scroll", measure);
    return () => {
      resized.disconnect();
      log.removeEventListener("scroll", measure);
    };
  }, []);

  const before = useRef(first);
  useLayoutEffect(() => {
    const log = ref.current;
    if (!log) return;
    const prepended = first !== undefined && before.current !== undefined && first < before.current;
    before.current = first;
    if (prepended) log.scrollTop = log.scrollHeight - log.clientHeight - fromEnd.current;
    else if (fromEnd.current < NEAR_END_PX) log.scrollTop = log.scrollHeight;
  }, [first, last]);

  return ref;
}
