import { create } from "zustand";

interface Presence {
  /** The shell has the window on screen. */
  shown: boolean;
  /** Counts the times that the window came before the person's eyes. */
  appearances: number;
}

export const usePresence = create<Presence>(() => ({ shown: false, appearances: 0 }));

export const appear = () =>
  usePresence.setState(({ appearances }) => ({ shown: true, appearances: appearances + 1 }));
export const conceal = () => usePresence.setState({ shown: false });
