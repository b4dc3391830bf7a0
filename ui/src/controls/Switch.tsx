import { Root, Thumb } from "@radix-ui/react-switch";

export function Switch({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean;
  onChange: (on: boolean) => void;
}) {
  return (
    <Root className="switch" aria-label={label} checked={on} onCheckedChange={onChange}>
      <Thumb />
    </Root>
  );
}
