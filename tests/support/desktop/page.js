import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../gate.js";
import { freePort } from "./processes.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const CONTROLS =
  "button, a, input, textarea, summary, [role^=menuitem], [role=switch], [role=radio], [role=tab]";

/** Attaches WebKitWebDriver to the window of a running debug build. */
export async function attach(desktop) {
  const port = await freePort();
  const target = desktop.env.WEBKIT_INSPECTOR_SERVER;
  const driver = desktop.spawn("WebKitWebDriver", [`--port=${port}`, `--target=${target}`]);
  const request = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message} ${driver.output.stderr}`);
    return value;
  };
  const { sessionId } = await until("WebDriver", () =>
    request("POST", "/session", { capabilities: {} }).catch(() => {}),
  );
  const page = new Page(desktop, (method, path, body) =>
    request(method, `/session/${sessionId}${path}`, body),
  );
  await until("the page to load", () => page.text().catch(() => {}));
  return page;
}

/** What is inside the window. */
class Page {
  constructor(desktop, send) {
    this.desktop = desktop;
    /** Any WebDriver command: `send("POST", "/actions", {…})`. */
    this.send = send;
  }

  /** Calls `script` in the page. */
  evaluate(script, ...args) {
    return this.send("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  /** Calls one of the shell's commands, as the UI does. Resolves to `{ value }` or `{ failure }`. */
  invoke(name, payload) {
    const call = (name, payload) =>
      globalThis.__TAURI_INTERNALS__.invoke(name, payload).then(
        (value) => ({ value }),
        (error) => ({ failure: error }),
      );
    return this.evaluate(call, name, payload ?? {});
  }

  text(selector = "body") {
    return this.evaluate(
      (selector) => globalThis.document.querySelector(selector)?.innerText ?? "",
      selector,
    );
  }

  /** Like `until`, but a failure quotes the page. */
  until(what, probe) {
    return until(what, probe).catch(async (error) => {
      throw new Error(`${error.message}. The page says:\n${await this.text()}`);
    });
  }

  /** Waits until the text is on the page, and returns all that is there. */
  shows(wanted, selector) {
    return this.until(`"${wanted}"`, async () => {
      const text = await this.text(selector);
      return text.includes(wanted) && text;
    });
  }

  /** The id of the waiting request on the panel, if there is one. */
  async request() {
    const id = await this.evaluate(
      () => globalThis.document.querySelector("[data-request][data-status=pending]")?.dataset.request,
    );
    return id ? Number(id) : undefined;
  }

  atRequest(id) {
    return this.until(`request ${id} on the panel`, async () => (await this.request()) === id);
  }

  /** Waits for an enabled control whose name is, or else starts with, `name`. */
  control(name) {
    const find = (selector, name) => {
      const { document } = globalThis;
      const nameOf = (control) =>
        (
          control.getAttribute("aria-label") ??
          (document.getElementById(control.getAttribute("aria-labelledby")) ?? control.labels?.[0] ?? control)
            .innerText
        ).trim();
      const all = [...document.querySelectorAll(selector)].filter(
        (control) => control.getClientRects().length,
      );
      const found =
        all.findLast((control) => nameOf(control) === name) ??
        all.findLast((control) => nameOf(control).startsWith(name));
      return found?.matches(":disabled, [aria-disabled=true]") ? null : found;
    };
    return this.until(`"${name}" to be enabled`, () => this.evaluate(find, CONTROLS, name));
  }

  /** Moves the real pointer onto a control. */
  async pointAt(name) {
    const centre = (control) => {
      control.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = control.getBoundingClientRect();
      return [x + width / 2, y + height / 2].map(Math.round);
    };
    const [left, top] = await this.evaluate(centre, await this.control(name));
    const { x, y } = await this.desktop.geometry(await this.desktop.window());
    await this.desktop.xdotool("mousemove", x + left, y + top);
  }

  /** Clicks with the real pointer; again, as a person would, if the control had moved or disarmed by then. */
  click(name) {
    const watch = (control) => {
      const hits = (event) => control.contains(event.target) && control.ariaDisabled !== "true";
      globalThis.pressed = new Promise((resolve) => {
        globalThis.addEventListener("pointerdown", (event) => resolve(hits(event)), {
          capture: true,
          once: true,
        });
      });
    };
    return this.until(`a click on "${name}"`, async () => {
      await this.desktop.xdotool("windowactivate", "--sync", await this.desktop.window());
      await this.pointAt(name);
      await this.evaluate(watch, await this.control(name));
      await this.desktop.xdotool("click", 1);
      // Any sooner, the next try would be the second half of a double click.
      return (await this.evaluate(() => globalThis.pressed)) || sleep(600, false);
    });
  }

  async type(name, text) {
    await this.send("POST", `/element/${(await this.control(name))[ELEMENT]}/value`, { text });
  }

  async screenshot(path) {
    writeFileSync(path, await this.send("GET", "/screenshot"), "base64");
  }
}
