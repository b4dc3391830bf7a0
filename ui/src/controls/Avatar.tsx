import { plain } from "../text/reveal";

export function Avatar({ name }: { name: string }) {
  return (
    <span className="avatar" aria-hidden data-initial={Array.from(plain(name.trim()))[0]?.toUpperCase()} />
  );
}
