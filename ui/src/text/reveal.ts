/** A stretch of text, or of characters that would not show, by their names. */
export interface Run {
  text: string;
  hidden: boolean;
}

const UNSEEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]`;
// One selector after an emoji, or a joiner between two, is part of a picture that does show.
const IN_EMOJI = String.raw`(?<=\p{Extended_Pictographic})\uFE0F|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D(?=\p{Extended_Pictographic})`;
const hiddenBut = (kept: string) => new RegExp(`((?:(?![${kept}]|${IN_EMOJI})${UNSEEN}){1,1000})`, "u");

const IN_LINE = hiddenBut(" ");
const IN_BLOCK = hiddenBut(String.raw` \n\t`);
const NAMES: Partial<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

const name = (character: string) =>
  NAMES[character] ?? `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;

/** Splits out invisible, control and direction-changing characters. A block keeps its line breaks and tabs. */
export function reveal(text: string, block = false): Run[] {
  return text
    .split(block ? IN_BLOCK : IN_LINE)
    .map((part, index) =>
      index % 2 === 0
        ? { text: part, hidden: false }
        : { text: Array.from(part, name).join(" "), hidden: true },
    )
    .filter((run) => run.text !== "");
}

/** The same for an attribute, which can hold no elements. */
export const plain = (text: string) =>
  reveal(text)
    .map((run) => (run.hidden ? `⟨${run.text}⟩` : run.text))
    .join("");
