import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const { metafile } = await build({
  absWorkingDir: fileURLToPath(new URL("..", import.meta.url)),
  entryPoints: ["src/main.tsx"],
  outdir: "unwritten",
  bundle: true,
  splitting: true,
  format: "esm",
  write: false,
  metafile: true,
});

test("no modules import each other in a circle", () => {
  const cleared = new Set();
  const walk = (path) => {
    const file = path.at(-1);
    assert.equal(path.indexOf(file), path.length - 1, path.join(" > "));
    if (cleared.has(file)) return;
    for (const next of metafile.inputs[file].imports) {
      if (!next.external) walk([...path, next.path]);
    }
    cleared.add(file);
  };
  walk(["src/main.tsx"]);
});

test("a first visit needs the main script and one that it shares with the later pages", () => {
  const main = Object.values(metafile.outputs).find((file) => file.entryPoint === "src/main.tsx");
  assert.ok(main.imports.filter(({ kind }) => kind === "import-statement").length <= 1);
});
