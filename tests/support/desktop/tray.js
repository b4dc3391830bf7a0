import { toObject, unwrap } from "./bus.js";
import { until } from "../gate.js";

const WATCHER = "org.kde.StatusNotifierWatcher";
const ITEM = "org.kde.StatusNotifierItem";

/** Stands in for a panel's tray, speaking the same protocols: StatusNotifierItem and dbusmenu. */
export async function startTray(bus) {
  let item;
  bus.client.exportInterface(
    { RegisterStatusNotifierItem: (name) => void (item = name), IsStatusNotifierHostRegistered: true },
    "/StatusNotifierWatcher",
    {
      name: WATCHER,
      methods: { RegisterStatusNotifierItem: ["s", ""] },
      properties: { IsStatusNotifierHostRegistered: "b" },
    },
  );
  await bus.ask("RequestName", "su", WATCHER, 0);

  const callItem = (...message) => bus.call(item, "/StatusNotifierItem", ...message);
  const property = async (name) =>
    unwrap((await callItem("org.freedesktop.DBus.Properties", "Get", "ss", ITEM, name))[0]);
  const callMenu = async (...message) =>
    bus.call(item, await property("Menu"), "com.canonical.dbusmenu", ...message);

  const tray = {
    shows: (program) => until("the tray icon", () => item?.includes(`-${program.child.pid}-`)),

    activate: () => callItem(ITEM, "Activate", "ii", 0, 0),

    /** The colour near the icon's bottom left corner, as `#rrggbb`. */
    async colour() {
      const [[width, height, argb]] = await property("IconPixmap");
      const at = 4 * (Math.round(height * 0.8) * width + Math.round(width * 0.2));
      return `#${argb.toString("hex", at + 1, at + 4)}`;
    },

    /** The entries as a person reads them: a tray takes `_` for a keyboard shortcut's mark. */
    async menu() {
      const [, [, , children]] = await callMenu("GetLayout", "iias", 0, -1, []);
      return children
        .map(unwrap)
        .map(([id, properties]) => ({ id, ...toObject(properties) }))
        .filter((entry) => entry.label)
        .map(({ id, label, "toggle-state": on }) => ({
          id,
          label: label.replace(/_(.)/g, "$1"),
          on: on === 1,
        }));
    },

    entry: (text) =>
      until(`"${text}" in the tray menu`, async () =>
        (await tray.menu().catch(() => [])).find(({ label }) => label.includes(text)),
      ),

    /** An entry's id is refused once the menu has changed, and a tray then reads it again. */
    choose: (text) =>
      until(`"${text}" to be chosen`, async () =>
        callMenu("Event", "isvu", (await tray.entry(text)).id, "clicked", ["i", 0], 0).catch(
          (error) => error.message !== "id not found",
        ),
      ),
  };
  return tray;
}
