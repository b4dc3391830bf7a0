import type { Ending } from "../generated/Ending";

const PLACES = { window: "by you", terminal: "by you, in a terminal" };

/** How a request ended and by whom: "Allowed once · by you, in a terminal". */
export const describeEnding = ({ how, by, edited }: Ending) =>
  [how.replace(/\.$/, ""), edited && "Edited", by && PLACES[by]].filter(Boolean).join(" · ");
