import { create } from "zustand";
import { asGateError } from "../transport";

interface Notice {
  text: string;
  problem: boolean;
}

export const useNotice = create<{ notice: Notice | null }>(() => ({ notice: null }));

export const dismissNotice = () => useNotice.setState({ notice: null });
export const inform = (text: string) => useNotice.setState({ notice: { text, problem: false } });
export const warn = (text: string) => useNotice.setState({ notice: { text, problem: true } });
export const complain = (error: unknown) => warn(asGateError(error).message);
