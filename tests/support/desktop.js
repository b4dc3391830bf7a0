// A scratch home with a desktop of its own: screen, session bus, window manager, notification service and tray.

import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { startBus } from "./desktop/bus.js";
import { startNotifications } from "./desktop/notifications.js";
import { attach } from "./desktop/page.js";
import { firstLine, freePort, signal, terminate } from "./desktop/processes.js";
import { startTray } from "./desktop/tray.js";
import { SAYSO, Scratch, until } from "./gate.js";

export { terminate, until };

const running = new Set();
process.on("exit", () => running.forEach(({ child }) => signal(-child.pid, "SIGTERM")));
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => process.exit(1));

export class Desktop extends Scratch {
  #programs = [];

  /**
   * It goes when test `t` ends, or else on `stop()`. `driven` lets `page()` attach, which only a debug build obeys.
   * The programs are those beside `SAYSO_PROGRAM`.
   */
  static async start({
    t,
    tray = true,
    notifications = true,
    screen = "1600x1000",
    driven = true,
    env,
  } = {}) {
    const desktop = new Desktop(t ?? { after() {} }, { LANG: "C.UTF-8", NO_AT_BRIDGE: "1", ...env });
    for (const name of ["TMPDIR", "XDG_RUNTIME_DIR"]) {
      desktop.env[name] = join(desktop.root, name.toLowerCase());
      mkdirSync(desktop.env[name], { mode: 0o700 });
    }
    if (driven) {
      desktop.env.TAURI_WEBVIEW_AUTOMATION = "true";
      desktop.env.WEBKIT_INSPECTOR_SERVER = `127.0.0.1:${await freePort()}`;
    }
    const display = ["-displayfd", "1", "-screen", "0", `${screen}x24`, "-fbdir", desktop.root, "-noreset"];
    desktop.env.DISPLAY = `:${await firstLine(desktop.spawn("Xvfb", [...display, "-nolisten", "tcp"]))}`;
    desktop.bus = await startBus(desktop);
    desktop.env.DBUS_SESSION_BUS_ADDRESS = desktop.bus.address;
    await firstLine(desktop.spawn("openbox", ["--sm-disable", "--startup", "echo ready"]));
    if (tray) desktop.tray = await startTray(desktop.bus);
    if (notifications) desktop.notifications = await startNotifications(desktop);
    return desktop;
  }

  spawn(...command) {
    const program = super.spawn(...command);
    this.#programs.push(program);
    running.add(program);
    program.child.on("close", () => running.delete(program));
    return program;
  }

  /** Runs a tool that must succeed, and returns what it printed. */
  async run(tool, args, options) {
    const { code, stdout, stderr } = await this.spawn(tool, args.map(String), options);
    if (code !== 0) throw new Error(`${tool} ${args.join(" ")} exited ${code}: ${stderr}`);
    return stdout.trim();
  }

  /** Another program of the same build. */
  built(name) {
    return join(dirname(SAYSO), name);
  }

  app(args = [], options) {
    return this.spawn(this.built("sayso-desktop"), args, options);
  }

  /** Starts the app and waits until its gate answers. Its process is `app` of the result. */
  async startApp(args, options) {
    const app = this.app(args, options);
    await until("the app to start", async () => {
      if (app.over) throw new Error(`The app exited: ${app.output.stderr}`);
      return (
        (await this.apps()).includes(app.child.pid) && (await this.sayso(["pending"], options)).code === 0
      );
    });
    return { app };
  }

  /** The process ids of the apps on this desktop's own bus, including any that an action started. */
  async apps() {
    const names = (await this.bus.ask("ListNames")).filter((name) => name.startsWith("app.sayso.desktop"));
    return Promise.all(names.map((name) => this.bus.ask("GetConnectionUnixProcessID", "s", name)));
  }

  /** What Claude Code sends its hook before a tool call. `call` is a shell line, or `{ name, input }`. */
  hookInput(call, more) {
    const { name, input } = typeof call === "string" ? { name: "Bash", input: { command: call } } : call;
    return JSON.stringify({
      hook_event_name: "PreToolUse",
      session_id: "session",
      cwd: this.project,
      permission_mode: "default",
      tool_name: name,
      tool_input: input,
      tool_use_id: randomUUID(),
      ...more,
    });
  }

  xdotool(...args) {
    return this.run("xdotool", args);
  }

  /** The ids of the visible windows with this title. */
  async windows(title = "Sayso") {
    const { stdout } = await this.spawn("xdotool", ["search", "--onlyvisible", "--name", `^${title}$`]);
    return stdout.split("\n").filter(Boolean);
  }

  /** Waits for the window to be on screen. */
  window(title) {
    return until("the window", async () => (await this.windows(title))[0]);
  }

  /** Waits for the window to be on screen, and attaches to what is inside it. */
  async page() {
    await this.window();
    return attach(this);
  }

  /** Closes the window as a person would. */
  async closeWindow() {
    await this.xdotool("windowactivate", "--sync", await this.window());
    await this.xdotool("key", "alt+F4");
    await until("the window to close", async () => (await this.windows()).length === 0);
  }

  async geometry(window) {
    const report = await this.run("xwininfo", ["-id", window]);
    const [x, y, width, height] = ["Absolute upper-left X", "Absolute upper-left Y", "Width", "Height"].map(
      (name) => Number(new RegExp(`${name}: +(-?\\d+)`).exec(report)[1]),
    );
    return { x, y, width, height };
  }

  /** A picture of the whole screen. */
  async screenshot(path) {
    await this.run("import", ["-window", "root", resolve(path)]);
  }

  stop() {
    return this.close();
  }

  async close() {
    // Each app leads a process group, whether a test or an action started it.
    for (const pid of this.bus ? await this.apps().catch(() => []) : []) signal(-pid, "SIGKILL");
    this.bus?.client.connection.end();
    for (const program of this.#programs.toReversed()) await terminate(program);
    await super.close();
  }
}
