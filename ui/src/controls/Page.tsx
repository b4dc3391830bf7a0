import { PanelLeft } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { go, setDrawer, useNavigation, type View } from "../state/navigation";
import { plain } from "../text/reveal";
import { Text } from "../text/Text";
import { IconButton } from "./Button";

export function PageHeader({
  title,
  lead,
  children,
}: {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}) {
  const drawer = useNavigation((state) => state.drawer);
  return (
    <header className="page-header">
      <IconButton
        className="drawer-button"
        icon={PanelLeft}
        label="Sidebar"
        aria-expanded={drawer}
        onClick={() => setDrawer(!drawer)}
      />
      {lead}
      <h1 className="clip">
        <Text>{title}</Text>
      </h1>
      {children}
    </header>
  );
}

/** The way up from a page, before its title. */
export function Crumb({ to, label, icon }: { to: View; label: string; icon?: ReactNode }) {
  return (
    <button type="button" className="crumb" aria-label={plain(label)} onClick={() => go(to)}>
      {icon}
      <span className="clip">
        <Text>{label}</Text>
      </span>
    </button>
  );
}

/** A page's scrolling column. `spot` is the id of what a link came here for. */
export function PageBody({ spot, children }: { spot?: string; children: ReactNode }) {
  useEffect(() => {
    const element = spot ? document.getElementById(spot) : null;
    element?.scrollIntoView({ block: "center" });
    element?.focus({ preventScroll: true });
  }, [spot]);

  return (
    <div className="scroll">
      <div className="column page-body">{children}</div>
    </div>
  );
}
