import type { ReactNode } from "react";
import { Labelled } from "./Menu";
import type { Described } from "../text/wording";

interface Props {
  id?: string;
  children?: ReactNode;
}

export function Group({ id, title, hint, children }: Props & { title: string; hint?: string }) {
  return (
    <section id={id} className="group" tabIndex={id ? -1 : undefined}>
      <h2>{title}</h2>
      {hint && <p className="group-hint">{hint}</p>}
      <div className="rows">{children}</div>
    </section>
  );
}

export function Row({ id, icon, label, hint, children }: Props & Described & { icon?: ReactNode }) {
  return (
    <div id={id} className="row" tabIndex={id ? -1 : undefined}>
      {icon}
      <Labelled label={label} hint={hint} />
      {children && <div className="row-controls">{children}</div>}
    </div>
  );
}
