// Streamable HTTP servers on the loopback interface, built from the official SDKs.

import { randomUUID } from "node:crypto";
import http from "node:http";
import { Readable } from "node:stream";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { listen } from "../support.js";
import { modernServer } from "./modern.js";

/** The reference server, with sessions. `guard` may put something in front of it. */
export async function everythingOverHttp(t, { guard, ...options } = {}) {
  const app = createMcpExpressApp();
  const url = new URL(`http://127.0.0.1:${await listen(t, http.createServer(app))}/mcp`);
  const [sessions, requests] = [new Map(), []];
  guard?.(app, url);
  app.all("/mcp", async (request, response) => {
    const session = request.headers["mcp-session-id"];
    if (session && !sessions.has(session)) return response.status(404).end();
    requests.push(request);
    let transport = sessions.get(session);
    if (!transport) {
      const { server, cleanup } = createServer();
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized,
        ...options,
      });
      t.after(() => cleanup(transport.sessionId));
      await server.connect(transport);
    }
    await transport.handleRequest(request, response, request.body);
  });
  const calls = () => requests.filter(({ body }) => body?.method === "tools/call");
  return { url, sessions, requests, calls };
}

export async function modernOverHttp(t) {
  const handler = createMcpHandler(modernServer);
  const server = http.createServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? request : undefined;
    const answer = await handler.fetch(
      new Request("http://127.0.0.1/mcp", { method, headers, body, duplex: "half" }),
    );
    Readable.from(answer.body ?? []).pipe(response.writeHead(answer.status, [...answer.headers].flat()));
  });
  return `http://127.0.0.1:${await listen(t, server)}/mcp`;
}

/** The SDK's example authorization server, given refresh tokens that are good for one use. */
export class Authority extends DemoInMemoryAuthProvider {
  refreshTokens = new Map();

  guard = (app, url) => {
    this.validateResource = (resource) => resource?.href === url.href;
    app.use(mcpAuthRouter({ provider: this, issuerUrl: new URL(url.origin), resourceServerUrl: url }));
    const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(url);
    app.use("/mcp", requireBearerAuth({ verifier: this, resourceMetadataUrl }));
  };

  async exchangeAuthorizationCode(...request) {
    const { access_token } = await super.exchangeAuthorizationCode(...request);
    return this.#issue(this.tokens.get(access_token));
  }

  async exchangeRefreshToken(_client, token) {
    const grant = this.refreshTokens.get(token);
    if (!this.refreshTokens.delete(token)) throw new InvalidGrantError("That refresh token is used up");
    return this.#issue(grant);
  }

  verifyAccessToken(token) {
    return super
      .verifyAccessToken(token)
      .catch(({ message }) => Promise.reject(new InvalidTokenError(message)));
  }

  #issue(grant) {
    const tokens = {
      access_token: randomUUID(),
      refresh_token: randomUUID(),
      token_type: "bearer",
      expires_in: 3600,
    };
    this.tokens.set(tokens.access_token, grant);
    this.refreshTokens.set(tokens.refresh_token, grant);
    return tokens;
  }
}
