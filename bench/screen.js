// Watches the screen's own pixels, so that a time owes nothing to what an app says of itself.

import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const EVERY_NTH_ROW = 6;
const STILL_MS = 2000;

/** Calls `act`, and returns each different frame with its time until the screen has been still for a while. */
export async function film(desktop, act) {
  const file = openSync(join(desktop.root, "Xvfb_screen0"));
  const grab = grabber(file);
  const frames = [{ at: 0, pixels: Buffer.from(grab()) }];
  const start = performance.now();
  act();
  for (let at = 0; frames.length === 1 || at < frames.at(-1).at + STILL_MS; await sleep(3)) {
    const pixels = grab();
    at = performance.now() - start;
    if (!pixels.equals(frames.at(-1).pixels)) frames.push({ at, pixels: Buffer.from(pixels) });
    if (at > 20_000) throw new Error("The screen never settled");
  }
  closeSync(file);
  return frames;
}

/**
 * When the content was on screen: the first frame with 95% of the pixels that tell this round's last frame from
 * the previous round's. A blank window, or one that still shows the old card, doesn't count.
 */
export function paintedAt(frames, previous) {
  const words = ({ pixels }) => new Uint32Array(pixels.buffer, pixels.byteOffset, pixels.length / 4);
  const [now, before] = [words(frames.at(-1)), words(previous)];
  const telling = [...now.keys()].filter((at) => now[at] !== before[at]);
  if (telling.length < 50) throw new Error("The window shows the same as in the previous round");
  const share = (pixels) => telling.filter((at) => pixels[at] === now[at]).length / telling.length;
  return frames.find((frame) => share(words(frame)) >= 0.95).at;
}

/** Xvfb keeps its screen in a file in XWD format. */
function grabber(file) {
  const header = Buffer.alloc(100);
  readSync(file, header, 0, header.length, 0);
  const [headerSize, height, rowBytes, colours] = [0, 20, 48, 76].map((at) => header.readUInt32BE(at));
  const rows = Math.floor(height / EVERY_NTH_ROW);
  const pixels = Buffer.alloc(rows * rowBytes);
  return () => {
    for (let row = 0; row < rows; row++) {
      readSync(
        file,
        pixels,
        row * rowBytes,
        rowBytes,
        headerSize + colours * 12 + row * EVERY_NTH_ROW * rowBytes,
      );
    }
    return pixels;
  };
}
