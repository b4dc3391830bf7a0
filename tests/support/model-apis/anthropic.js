// Anthropic's Messages API.

import { randomUUID } from "node:crypto";

export const PATH = /\/messages(\?|$)/;

const blocks = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const textOf = (result) => blocks(result).reduce((text, block) => text + (block.text ?? ""), "");
const toolUse = (call) => ({ type: "tool_use", id: `toolu_${randomUUID().replaceAll("-", "")}`, ...call });

export function history({ messages }) {
  const all = messages.map(blocks);
  return {
    moves: all.filter((message) => message.some(({ type }) => type === "tool_use")).length,
    results: all
      .flat()
      .filter(({ type }) => type === "tool_result")
      .map(textOf),
  };
}

export function reply(calls, { model, stream }) {
  const content = calls?.map(toolUse) ?? [{ type: "text", text: "Done." }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const stop_reason = calls ? "tool_use" : "end_turn";
  const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, usage };
  if (!stream) return { ...message, content, stop_reason };
  return [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

function blockEvents(block, index) {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}
