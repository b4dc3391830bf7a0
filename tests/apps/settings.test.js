import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { startClaude } from "../support/agent.js";
import { SAYSO, Scratch, jsonLines, withGate } from "../support/gate.js";
import { everythingOverHttp } from "./servers/http.js";
import { FILESYSTEM, connect, ownBus, readHome, writeHome } from "./support.js";

const CLAUDE = path.resolve(import.meta.dirname, "../../node_modules/.bin/claude");
const LOCAL = { command: "mail-server", args: ["--api-key=sk-hunter2hunter2hunter2"], env: { KEY: "k" } };
const REMOTE = { url: "https://chat.example.invalid/mcp", headers: { Authorization: "Bearer hunter2" } };
const servers = (mcpServers, more) => JSON.stringify({ mcpServers, ...more }, null, 2);

const FILES = {
  ".claude.json": servers(
    { mail: LOCAL },
    { projects: { "/work": { mcpServers: { chat: { type: "http", ...REMOTE } } } } },
  ),
  ".codex/config.toml": `# Mine\n[mcp_servers.mail]\ncommand = "mail-server" # slow\n\n[mcp_servers.chat]\nurl = "${REMOTE.url}"\nbearer_token_env_var = "CHAT"\n`,
  ".gemini/settings.json": `// Mine\n${servers({ mail: { ...LOCAL, timeout: 9000 }, chat: REMOTE })}`,
  ".copilot/mcp-config.json": servers({
    mail: { type: "local", tools: ["*"], ...LOCAL },
    chat: { type: "http", ...REMOTE },
  }),
  ".config/opencode/opencode.jsonc": JSON.stringify({
    mcp: { mail: { type: "local", command: ["mail-server"] }, chat: { type: "remote", ...REMOTE } },
  }),
  ".cursor/mcp.json": `\ufeff${servers({ mail: LOCAL, chat: REMOTE }).replaceAll("\n", "\r\n")}`,
};

const listed = async (scratch) => jsonLines(await scratch.succeed(["apps", "--json"]));
const everyFile = (scratch) =>
  Object.fromEntries(
    fs
      .readdirSync(scratch.home, { recursive: true })
      .filter((name) => fs.statSync(path.join(scratch.home, name)).isFile())
      .map((name) => [name, readHome(scratch, name)]),
  );

test("every agent's servers are listed, go behind Sayso once, and come out to the byte", async (t) => {
  const scratch = new Scratch(t);
  for (const [name, text] of Object.entries(FILES)) writeHome(scratch, name, text);
  const before = await listed(scratch);
  assert.equal(before.length, 12);
  assert.ok(before.every(({ behind_sayso, problem }) => !behind_sayso && !problem));
  assert.doesNotMatch(await scratch.succeed(["apps"]), /hunter2/);

  assert.match(await scratch.succeed(["apps", "connect", "--all", "--dry-run"]), /^\+.*"--app"/m);
  assert.deepEqual(everyFile(scratch), FILES);
  await scratch.succeed(["apps", "connect", "--all"]);
  assert.deepEqual(
    await listed(scratch),
    before.map((server) => ({ ...server, behind_sayso: true })),
  );
  const connected = everyFile(scratch);
  assert.match(connected[".codex/config.toml"], /tool_timeout_sec = 86400/);
  assert.match(connected[".gemini/settings.json"], /"timeout": 86400000/);
  assert.equal(fs.statSync(path.join(scratch.home, ".claude.json.sayso-apps")).mode & 0o077, 0);

  await scratch.succeed(["apps", "connect", "--all"]);
  assert.deepEqual(everyFile(scratch), connected);
  await scratch.succeed(["apps", "disconnect", "mail", "--agent", "codex"]);
  assert.equal((await listed(scratch)).filter((server) => !server.behind_sayso).length, 1);
  await scratch.succeed(["apps", "disconnect", "--all"]);
  assert.deepEqual(everyFile(scratch), FILES);
});

test("a broken file is named with its cause and left alone, while the others are switched", async (t) => {
  const scratch = new Scratch(t);
  const broken = {
    ".codex/config.toml": 'key = "hunter2"\n[mcp_servers.mail\n',
    ".claude.json": '{\n"mcpServers": {,}',
  };
  for (const [name, text] of Object.entries(broken)) writeHome(scratch, name, text);
  writeHome(scratch, ".cursor/mcp.json", servers({ mail: LOCAL }));
  const { code, stderr } = await scratch.sayso(["apps", "connect", "mail"]);
  assert.equal(code, 1);
  assert.match(stderr, /\.claude\.json.*line 2.*config\.toml.*not TOML.*line 2/);
  assert.doesNotMatch(stderr, /hunter2/);
  for (const [name, text] of Object.entries(broken)) assert.equal(readHome(scratch, name), text);
  assert.equal((await listed(scratch))[0].behind_sayso, true);
  await scratch.succeed(["apps", "disconnect", "mail", "--agent", "cursor"]);
});

test("a server that the proxy couldn't reach stays direct, and says why", async (t) => {
  const scratch = new Scratch(t);
  const text = servers({ old: { type: "sse", ...REMOTE }, own: { ...REMOTE, oauth: { clientId: "a" } } });
  writeHome(scratch, ".claude.json", text);
  assert.match((await listed(scratch)).map(({ problem }) => problem).join(), /older transport.*`oauth`/);
  assert.equal((await scratch.sayso(["apps", "connect", "--all"])).code, 1);
  assert.deepEqual(everyFile(scratch), { ".claude.json": text });
});

test("an entry that leads to a Sayso that has moved is mended", async (t) => {
  const scratch = new Scratch(t);
  const text = servers({ mail: LOCAL });
  writeHome(scratch, ".cursor/mcp.json", text);
  await scratch.succeed(["apps", "connect", "mail"]);
  const connected = readHome(scratch, ".cursor/mcp.json");
  writeHome(scratch, ".cursor/mcp.json", connected.replace(fs.realpathSync(SAYSO), "/gone/sayso"));
  assert.match((await listed(scratch))[0].problem, /no longer there/);
  await scratch.succeed(["apps", "connect", "mail"]);
  assert.equal((await listed(scratch))[0].problem, null);
  await scratch.succeed(["apps", "disconnect", "mail"]);
  assert.deepEqual(JSON.parse(readHome(scratch, ".cursor/mcp.json")), JSON.parse(text));
});

test("a remote server's headers reach it, and stay off the command line", async (t) => {
  const scratch = await withGate(t);
  const { url, requests } = await everythingOverHttp(t);
  writeHome(scratch, ".cursor/mcp.json", servers({ chat: { ...REMOTE, url } }));
  await scratch.succeed(["apps", "connect", "chat"]);
  const { command, args, env } = JSON.parse(readHome(scratch, ".cursor/mcp.json")).mcpServers.chat;
  assert.doesNotMatch(args.join(), /hunter2/);
  const client = await connect(t, scratch, [command, ...args], { env: { ...env, SAYSO_HOME: "" } });
  await client.callTool({ name: "get-sum", arguments: { a: 1, b: 2 } });
  assert.equal(requests.at(-1).headers.authorization, "Bearer hunter2");
  assert.equal((await scratch.log()).length, 1);
});

test("Claude Code reaches the servers that it added itself, once they are behind Sayso", async (t) => {
  const scratch = await withGate(t);
  const { url, requests } = await everythingOverHttp(t);
  const env = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", KEY: "secret", ...ownBus(scratch) };
  const add = (...args) => scratch.spawn(CLAUDE, ["mcp", "add", ...args], { env });
  await add("files", "--", ...FILESYSTEM, scratch.project);
  await add("--scope=user", "--transport=http", "sums", url.href, "--header", "X-Key: ${KEY}");
  await scratch.succeed(["apps", "connect", "--all"]);
  const script = [
    { name: "mcp__files__read_text_file", input: { path: scratch.write("notes.txt", "Notes") } },
    { name: "mcp__sums__get-sum", input: { a: 1, b: 2 } },
  ];
  const args = ["--allowedTools", "mcp__files,mcp__sums"];
  const { turn, model } = await startClaude(t, scratch, script, { env, args });
  await turn;
  assert.match(model.results.join(), /Notes.*is 3/s);
  assert.equal(requests[0].headers["x-key"], "secret");
  assert.deepEqual(
    (await scratch.log()).map(({ bot }) => bot),
    ["Claude Code", "Claude Code"],
  );
});
