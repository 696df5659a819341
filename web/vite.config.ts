import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** Tells the service worker which files to keep, and puts a compressed copy beside each script and style sheet. */
const finish: Plugin = {
  name: "finish",
  closeBundle() {
    const assets = readdirSync("dist/assets").map((name) => `/assets/${name}`);
    writeFileSync(
      "dist/worker.js",
      `const ASSETS = ${JSON.stringify(assets)};\n${readFileSync("dist/worker.js", "utf8")}`,
    );
    for (const asset of assets) {
      writeFileSync(`dist${asset}.gz`, gzipSync(readFileSync(`dist${asset}`), { level: 9 }));
    }
  },
};

export default defineConfig({
  plugins: [finish],
  logLevel: "warn",
  build: {
    modulePreload: { polyfill: false },
    rollupOptions: {
      input: { index: "index.html", worker: "src/worker.ts" },
      output: { entryFileNames: (chunk) => (chunk.name === "worker" ? "worker.js" : "assets/[name]-[hash].js") },
    },
  },
});
