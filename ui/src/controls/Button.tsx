import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

export type Look = "plain" | "primary" | "danger" | "send" | "quiet";

interface Props extends ComponentProps<"button"> {
  look?: Look;
  small?: boolean;
}

export function Button({ look = "plain", small, className = "", ...rest }: Props) {
  return (
    <button type="button" className={`button ${className}`} data-look={look} data-small={small} {...rest} />
  );
}

export function IconButton({
  icon: Icon,
  label,
  className = "",
  ...rest
}: Props & { icon: LucideIcon; label: string }) {
  return (
    <Button look="quiet" className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </Button>
  );
}
