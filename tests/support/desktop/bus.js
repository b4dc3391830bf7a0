import { writeFileSync } from "node:fs";
import { join } from "node:path";
import dbus from "@homebridge/dbus-native";
import { firstLine } from "./processes.js";

/** A session bus that starts no service by itself, so that a test decides what its desktop has. */
export async function startBus(desktop) {
  const config = join(desktop.root, "bus.conf");
  writeFileSync(
    config,
    `<busconfig>
      <type>session</type>
      <listen>unix:path=${join(desktop.root, "bus")}</listen>
      <policy context="default">
        <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
      </policy>
    </busconfig>`,
  );
  const address = await firstLine(desktop.spawn("dbus-daemon", ["--print-address", "--config-file", config]));
  const client = dbus.sessionBus({ busAddress: address });
  client.connection.on("error", () => {});

  const call = (destination, path, name, member, signature, ...body) =>
    new Promise((resolve, reject) => {
      const message = { destination, path, interface: name, member, ...(signature && { signature, body }) };
      client.invoke(message, (error, ...reply) =>
        error ? reject(new Error(error.message)) : resolve(reply),
      );
    });
  const ask = async (...message) =>
    (await call("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", ...message))[0];
  return { address, client, call, ask };
}

/** The value inside a D-Bus variant. */
export const unwrap = (variant) => variant[1][0];

export const toObject = (pairs) => Object.fromEntries(pairs.map(([key, value]) => [key, unwrap(value)]));
