import { Item } from "@radix-ui/react-dropdown-menu";
import { ChevronUp } from "lucide-react";
import type { Arming } from "../arming/useArming";
import { useDeliberate } from "../arming/useDeliberate";
import { Button } from "../controls/Button";
import { Labelled, Menu } from "../controls/Menu";
import type { Offer } from "../generated/Offer";
import { plain } from "../text/reveal";

interface Props {
  arming: Arming;
  onGrant: (key: string) => void;
}

function OfferItem({ offer, arming, onGrant }: Props & { offer: Offer }) {
  return (
    <Item
      className="menu-item"
      textValue={plain(offer.label)}
      {...useDeliberate(arming.armedAt, () => onGrant(offer.key))}
    >
      <Labelled label={offer.label} hint={offer.covers} />
    </Item>
  );
}

export function MoreMenu({ offers, ...rest }: Props & { offers: Offer[] }) {
  const trigger = (
    <Button look="quiet">
      More
      <ChevronUp className="chevron" />
    </Button>
  );
  return (
    <Menu trigger={trigger} side="top">
      {offers.map((offer) => (
        <OfferItem key={offer.key} offer={offer} {...rest} />
      ))}
    </Menu>
  );
}
