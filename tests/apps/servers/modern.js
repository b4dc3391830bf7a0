// A server on the official SDK, for the 2026-07-28 revision. Its tool asks the client before it acts.

import { McpServer, acceptedContent, fromJsonSchema, inputRequired } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

export function modernServer() {
  const server = new McpServer({ name: "modern", version: "1" });
  const inputSchema = fromJsonSchema(object({ to: { type: "string", "x-mcp-header": "To" } }));
  server.registerTool("send_message", { inputSchema }, ({ to }, { mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, "sender");
    if (answer) return { content: [{ type: "text", text: `Sent from ${answer.from} to ${to}` }] };
    const requestedSchema = object({ from: { type: "string" } });
    return inputRequired({
      inputRequests: { sender: inputRequired.elicit({ message: "From?", requestedSchema }) },
    });
  });
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(modernServer);
