// Bundles src/ into cellrace_web/static/, which the gateway serves and the wheel ships.
// It does nothing if the sources have not changed. With --watch, it builds after every change.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

const OUTPUT = "cellrace_web/static";
const STAMP = `${OUTPUT}/.sources`;
const ICONS = ["icon.svg", "icon-192.png", "icon-512.png"];
const WATCH_MILLISECONDS = 300;

/** esbuild's names for the browsers that package.json lists. */
function targets() {
  const { browserslist } = JSON.parse(fs.readFileSync("package.json", "utf8"));
  return browserslist.map((browser) => browser.replace("_saf", "").replace(" >= ", ""));
}

function filesUnder(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesUnder(path) : [path];
  });
}

function hashOfSources() {
  const hash = createHash("sha256");
  const sources = filesUnder("src").filter((path) => !path.endsWith(".d.ts"));
  for (const path of [...sources.sort(), "build.js", "package-lock.json"]) {
    hash.update(path).update(fs.readFileSync(path));
  }
  return hash.digest("hex").slice(0, 12);
}

/** The shell for each language, the manifest and the service worker, which name the other files. */
function fixedFiles(outputs, version) {
  const address = (path) => `/static/${basename(path)}`;
  const outputOf = (source) =>
    Object.keys(outputs).find((path) => outputs[path].entryPoint === `src/${source}`);
  const preload = (path) => `<link rel="modulepreload" href="${address(path)}" />`;
  const shared = outputs[outputOf("main.tsx")].imports
    .filter(({ kind }) => kind === "import-statement")
    .map(({ path }) => path);
  const template = (name) =>
    fs
      .readFileSync(`src/shell/${name}`, "utf8")
      .replace(/\{\{([\w/-]+\.\w+)\}\}/g, (_, source) => address(outputOf(source)));

  const files = { "manifest.webmanifest": template("manifest.webmanifest") };
  const languages = fs.readdirSync("src/i18n", { withFileTypes: true });
  for (const { name } of languages.filter((entry) => entry.isDirectory())) {
    const preloads = [...shared, outputOf(`i18n/${name}.js`)].map(preload).join("\n    ");
    files[`index.${name}.html`] = template("index.html")
      .replace("{{preloads}}", preloads)
      .replace("{{version}}", version);
  }
  const offline = Object.keys(outputs).filter((path) => !path.endsWith(".png"));
  files["service-worker.js"] = template("service-worker.js")
    .replace("{{version}}", version)
    .replace("{{files}}", offline.map(address).join(" "));
  return files;
}

async function bundle(version) {
  const { outputFiles, metafile } = await build({
    entryPoints: ["src/main.tsx", "src/styles.css", ...ICONS.map((name) => `src/icons/${name}`)],
    entryNames: "[name]-[hash]",
    absWorkingDir: process.cwd(),
    outdir: OUTPUT,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    jsx: "automatic",
    jsxImportSource: "preact",
    target: targets(),
    loader: { ".svg": "copy", ".png": "copy" },
    metafile: true,
    write: false,
  });
  const files = new Map(Object.entries(fixedFiles(metafile.outputs, version)));
  for (const { path, contents } of outputFiles) {
    const name = basename(path);
    files.set(name, contents);
    if (name.endsWith(".png")) continue;
    files.set(`${name}.gz`, gzipSync(contents, { level: 9 }));
    files.set(`${name}.br`, brotliCompressSync(contents));
  }
  fs.rmSync(OUTPUT, { recursive: true, force: true });
  fs.mkdirSync(OUTPUT);
  for (const [name, contents] of files) fs.writeFileSync(join(OUTPUT, name), contents);
  fs.writeFileSync(STAMP, JSON.stringify({ version, names: [...files.keys()] }));
}

/** The hash of the sources that were last bundled, if that bundle is still whole. */
function bundledVersion() {
  try {
    const { version, names } = JSON.parse(fs.readFileSync(STAMP, "utf8"));
    return names.every((name) => fs.existsSync(join(OUTPUT, name))) && version;
  } catch {
    return null;
  }
}

let built = bundledVersion();

async function bundleIfChanged() {
  const version = hashOfSources();
  if (version === built) return;
  built = version;
  await bundle(version);
}

if (process.argv.includes("--watch")) {
  // esbuild has printed what is wrong with the sources, and the next change may mend it.
  const goOn = (error) => error.errors ?? console.error(error);
  for (;;) {
    await bundleIfChanged().catch(goOn);
    await new Promise((resolve) => setTimeout(resolve, WATCH_MILLISECONDS));
  }
}
await bundleIfChanged();
