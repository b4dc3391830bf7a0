import { useDesktop } from "../state/reads";
import { tilde } from "./format";
import { Text } from "./Text";

/** A folder or settings file, shortened. What an action touches is always shown in full instead. */
export function Path({ children }: { children: string }) {
  return <Text>{tilde(children, useDesktop().data?.home)}</Text>;
}
