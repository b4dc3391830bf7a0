// A scripted stand-in for Anthropic's Messages API, on the loopback interface.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

export const bash = (command, more = {}) => ({ name: "Bash", input: { command, ...more } });

/**
 * `script` lists the model's moves: each a tool call `{ name, input }`, or a list of calls made at once. The
 * model makes the next move whatever became of the last, and says "Done." when none is left.
 *
 * Returns its `url`, the `results` of its calls as it was told them, and the `tools` that it was offered.
 */
export async function scriptedModel(t, script) {
  const model = { url: "", results: [], tools: [] };
  const server = http.createServer(async (request, response) => {
    const body = await json(request).catch(() => ({}));
    if (!request.url.split("?")[0].endsWith("/messages")) return response.writeHead(404).end();
    // The move is worked out from the conversation, so retries and the agent's side requests can't upset it.
    const holding = (type) =>
      body.messages.map(blocks).filter((all) => all.some((block) => block.type === type));
    let move;
    if (body.tools?.length) {
      model.tools = body.tools.map((tool) => tool.name);
      model.results = holding("tool_result").flat().filter(isResult).map(textOf);
      move = script[holding("tool_use").length];
    }
    send(response, body, move ? [move].flat().map(toolUse) : [{ type: "text", text: "Done." }]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}

const blocks = ({ content }) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const isResult = (block) => block.type === "tool_result";
const textOf = (result) =>
  blocks(result)
    .map((block) => block.text ?? "")
    .join("\n");
const toolUse = (call) => ({ type: "tool_use", id: `toolu_${randomUUID().replaceAll("-", "")}`, ...call });

function send(response, request, content) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const stop_reason = content[0].type === "tool_use" ? "tool_use" : "end_turn";
  const message = {
    id: `msg_${randomUUID()}`,
    type: "message",
    role: "assistant",
    model: request.model,
    usage,
  };
  if (!request.stream) {
    response.writeHead(200, { "content-type": "application/json" });
    return response.end(JSON.stringify({ ...message, content, stop_reason }));
  }
  const events = [
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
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
