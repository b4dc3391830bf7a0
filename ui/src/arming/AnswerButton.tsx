import { useLayoutEffect, useRef, type ReactNode } from "react";
import { Button, type Look } from "../controls/Button";
import type { Arming } from "./useArming";
import { useDeliberate } from "./useDeliberate";

interface Props {
  onPress: () => void;
  children: ReactNode;
  look?: Look;
}

/** Refusing needs no wait, but a held key or a double-click still mustn't spill onto the next card. */
export function RefuseButton({ onPress, children, look }: Props) {
  return (
    <Button look={look} {...useDeliberate(0, onPress)}>
      {children}
    </Button>
  );
}

export function AllowButton({
  arming: { armedAt, wait },
  onPress,
  children,
  look,
}: Props & { arming: Arming }) {
  const progress = useRef<HTMLSpanElement>(null);

  useLayoutEffect(() => {
    if (!wait || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const sweep = progress.current?.animate(
      { width: ["0%", "100%"] },
      { duration: wait.ms, fill: "forwards" },
    );
    return () => sweep?.cancel();
  }, [wait]);

  return (
    <Button look={look} className="allow" {...useDeliberate(armedAt, onPress)}>
      <span ref={progress} className="allow-progress" />
      {children}
    </Button>
  );
}
