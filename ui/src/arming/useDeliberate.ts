import { useState, type KeyboardEvent, type MouseEvent } from "react";
import { Presses } from "./press";

/** Props for a control that acts only on a deliberate press, begun once it was armed. */
export function useDeliberate(armedAt: number | null, act: () => void) {
  const [presses] = useState(() => new Presses());
  return {
    // A truly disabled control would hide the start of a press from us, and drop the keyboard focus.
    "aria-disabled": armedAt === null,
    onPointerDown: ({ timeStamp }: MouseEvent) => presses.pointerDown(timeStamp),
    onPointerUp: () => presses.pointerUp(),
    onKeyDown: ({ key, timeStamp, repeat }: KeyboardEvent) => {
      if (key === "Enter" || key === " ") presses.keyDown(timeStamp, repeat);
    },
    onKeyUp: () => presses.keyUp(),
    onBlur: () => presses.keyUp(),
    onClick: (event: MouseEvent) => {
      if (presses.isDeliberate(armedAt, event.detail)) act();
      else event.preventDefault();
    },
  };
}
