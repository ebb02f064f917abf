// Usage: node embed.mjs SOURCE_FOLDER
// Bundles the page, and writes it, plain and gzipped, as assets.cpp in the current folder, whose
// node_modules it uses.

import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const source = process.argv[2];
const bundle = (name) =>
  buildSync({
    entryPoints: [join(source, name)],
    nodePaths: [resolve("node_modules")],
    bundle: true,
    minify: true,
    legalComments: "eof",
    target: "es2020",
    write: false,
  }).outputFiles[0].text;

const read = (name) => readFileSync(join(source, name), "utf8");
const escaped = (bytes) => Array.from(bytes, (byte) => `\\${byte.toString(8)}`).join("");
const entries = [
  ["/", "text/html", read("index.html")],
  ["/viewer.css", "text/css", bundle("viewer.css")],
  ["/viewer.js", "text/javascript", bundle("main.ts")],
  ["/icon.svg", "image/svg+xml", read("icon.svg")],
].map(
  ([path, type, text]) => `{"${path}", "${type}; charset=utf-8", R"truearc(${text})truearc"sv,
    "${escaped(gzipSync(text, { level: 9 }))}"sv},`,
);

writeFileSync(
  "assets.cpp",
  `#include "server/viewer/assets.hpp"

std::span<const truearc::ViewerAsset> truearc::viewer_assets() {
  using namespace std::string_view_literals;
  static constexpr ViewerAsset kAssets[]{${entries.join("\n")}};
  return kAssets;
}
`,
);
