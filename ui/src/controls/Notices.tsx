import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect } from "react";
import { dismissNotice, useNotice } from "../state/notice";
import { Text } from "../text/Text";
import { IconButton } from "./Button";

const GOOD_NEWS_MS = 5000;

/** Good news goes by itself; a problem stays until it is dismissed. */
export function Notices() {
  const { notice } = useNotice();

  useEffect(() => {
    if (!notice || notice.problem) return;
    const timer = setTimeout(dismissNotice, GOOD_NEWS_MS);
    return () => clearTimeout(timer);
  }, [notice]);

  return (
    <div className="notices" role="alert">
      {notice && (
        <div className="notice" data-tone={notice.problem ? "waiting" : "good"}>
          {notice.problem ? <CircleAlert /> : <CircleCheck />}
          <p>
            <Text>{notice.text}</Text>
          </p>
          <IconButton icon={X} label="Close this message" onClick={dismissNotice} />
        </div>
      )}
    </div>
  );
}
