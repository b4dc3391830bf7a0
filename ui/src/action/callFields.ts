import type { Call } from "../generated/Call";
import type { JsonValue } from "../generated/serde_json/JsonValue";

/** One value of a call. `path` leads to it, and `json` says that it isn't a string there. */
export interface CallField {
  label: string;
  value: string;
  path: (string | number)[];
  json: boolean;
}

function field(label: string, value: JsonValue, ...path: CallField["path"]): CallField {
  const json = typeof value !== "string";
  return { label, value: json ? JSON.stringify(value, null, 2) : value, path, json };
}

const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Every value that a call carries, for showing and for editing. */
export function callFields(call: Call): CallField[] {
  switch (call.type) {
    case "shell":
      return [field("Command", call.command, "command")];
    case "edit":
      return [
        field("Path", call.path, "path"),
        ...call.replacements.flatMap((replacement, index) => [
          field(replacement.all ? "Replace every" : "Replace", replacement.old, "replacements", index, "old"),
          field("With", replacement.new, "replacements", index, "new"),
        ]),
      ];
    case "tool":
      return typeof call.input === "object" && call.input !== null && !Array.isArray(call.input)
        ? Object.entries(call.input).map(([key, value]) => field(key, value, "input", key))
        : [field("Input", call.input, "input")];
    default:
      return Object.entries(call)
        .filter(([key, value]) => key !== "type" && value !== null)
        .map(([key, value]) => field(key === "url" ? "Address" : capitalised(key), value, key));
  }
}

function replaced(within: unknown, [key, ...rest]: CallField["path"], value: unknown): unknown {
  if (key === undefined) return value;
  if (Array.isArray(within))
    return within.map((item: unknown, index) => (index === key ? replaced(item, rest, value) : item));
  const record = within as Record<string, unknown>;
  return { ...record, [key]: replaced(record[key], rest, value) };
}

function parsed({ label, value, json }: CallField, typed: string): unknown {
  // A text box turns CRLF into LF, which would rewrite every line of such a file.
  if (!json)
    return value.includes("\r\n") && !/(?<!\r)\n/.test(value) ? typed.replace(/\r?\n/g, "\r\n") : typed;
  try {
    return JSON.parse(typed);
  } catch {
    throw new Error(`“${label}” must be valid JSON, as it was before.`);
  }
}

/** The call with what was typed in its fields, by position. Throws if a field can't be read. */
export function editedCall(call: Call, typed: Partial<Record<number, string>>): Call {
  return callFields(call).reduce((edited, field, index) => {
    const text = typed[index];
    return text === undefined ? edited : (replaced(edited, field.path, parsed(field, text)) as Call);
  }, call);
}
