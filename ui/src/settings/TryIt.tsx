import { Button } from "../controls/Button";
import { askDesktop } from "../state/intents";
import { Row } from "../controls/Group";

export function TryIt() {
  return (
    <Row
      label="A real request, about a scratch file"
      hint="You get the notification and the card, just as from an agent. None of your files is touched."
    >
      <Button onClick={() => void askDesktop({ type: "try-it" })}>Try it</Button>
    </Row>
  );
}
