import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: { host: "127.0.0.1", port: 1420, strictPort: true, fs: { allow: [".", "../icons"] } },
  // The content security policy allows no data: URLs.
  build: { target: "safari16", assetsInlineLimit: 0, modulePreload: false },
});
