// OpenAI's Responses API. A call whose input is a string is a free-form one. Each move is one call.

import { randomUUID } from "node:crypto";

export const PATH = /\/responses(\?|$)/;

export function history({ input }) {
  const outputs = input.filter(({ type }) => type?.endsWith("_call_output"));
  return { moves: outputs.length, results: outputs.map(({ output }) => JSON.stringify(output)) };
}

function item({ input, ...call }) {
  const form =
    typeof input === "string"
      ? { type: "custom_tool_call", input }
      : { type: "function_call", arguments: JSON.stringify(input) };
  return { ...call, ...form, id: `fc_${randomUUID()}`, call_id: `call_${randomUUID()}` };
}

export function reply(calls) {
  const content = [{ type: "output_text", text: "Done." }];
  const output = calls?.map(item) ?? [
    { type: "message", id: `msg_${randomUUID()}`, role: "assistant", content },
  ];
  const response = { id: `resp_${randomUUID()}` };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response },
    ...output.map((done, output_index) => ({ type: "response.output_item.done", output_index, item: done })),
    { type: "response.completed", response: { ...response, output, usage } },
  ];
}
