import { useState } from "react";
import { Failure } from "../controls/Empty";
import { useFreshDesktop } from "../state/reads";
import { count } from "../text/format";
import { Agent } from "./Agent";

export function Agents() {
  const { data, error, refetch } = useFreshDesktop();
  const [all, setAll] = useState(false);
  if (error) return <Failure error={error} retry={refetch} />;
  if (!data) return null;
  const found = data.agents.filter(({ installed, connected }) => installed || connected);
  const others = data.agents.filter((agent) => !found.includes(agent));

  return (
    <>
      {found.length === 0 && (
        <p className="row aside">Sayso found no agent that it knows on this computer.</p>
      )}
      {(all ? [...found, ...others] : found).map((state) => (
        <Agent key={state.agent} state={state} home={data.home} />
      ))}
      {!all && others.length > 0 && (
        <button type="button" className="show-more" onClick={() => setAll(true)}>
          Show {count(others.length, "agent")} not found here
        </button>
      )}
    </>
  );
}
