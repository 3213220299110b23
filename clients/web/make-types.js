// Writes src/protocol/generated.d.ts from docs/schema, so that a changed message fails `tsc`.

import { readFileSync, writeFileSync } from "node:fs";

import openapiTS, { astToString } from "openapi-typescript";

const COMPONENTS = "#/components/schemas/";
/** The browser and TypeScript have these names already. */
const RENAMED = { Event: "EventInfo", Record: "PlayerRecord", Error: "ErrorMessage" };
/** The server leaves out these shapes' fields that have their default value. */
const SPARSE = ["Player", "Problem"];

/** `server.Room` is `Room`, as it is over HTTP, and `client.Play` is `PlayRequest`. */
function nameOf(key) {
  const name = key.replace(/^\w+\./, "").replace(/^./, (letter) => letter.toUpperCase());
  return key.startsWith("client.") ? `${name}Request` : (RENAMED[name] ?? name);
}

function read(file) {
  const text = readFileSync(new URL(`../../docs/schema/${file}`, import.meta.url), "utf8");
  const references = /#\/(?:\$defs|components\/schemas)\/([\w.]+)/g;
  return JSON.parse(text.replace(references, (_, key) => COMPONENTS + nameOf(key)));
}

const http = read("openapi.json");
const schemas = {};
for (const [key, schema] of [
  ...Object.entries(http.components.schemas),
  ...Object.entries(read("websocket.json").$defs),
]) {
  const name = nameOf(key);
  delete schema.discriminator;
  if (name in schemas && JSON.stringify(schemas[name]) !== JSON.stringify(schema)) {
    throw new Error(`a message and an HTTP body are both called ${name}: rename one`);
  }
  schemas[name] = schema;
}

/** A field with a default is optional in the schema, but the server's answers always have it. */
function requireAllFields(part, seen = new Set()) {
  for (const [, name] of JSON.stringify(part).matchAll(/#\/components\/schemas\/(\w+)/g)) {
    if (seen.has(name)) continue;
    const { properties } = schemas[name];
    if (properties && !SPARSE.includes(name)) schemas[name].required = Object.keys(properties);
    requireAllFields(schemas[name], seen.add(name));
  }
}
const operations = Object.values(http.paths).flatMap(Object.values);
requireAllFields([schemas.Message, operations.map(({ responses }) => responses)]);

const types = await openapiTS(
  { ...http, components: { ...http.components, schemas } },
  { defaultNonNullable: false, rootTypes: true, rootTypesNoSchemaPrefix: true },
);
writeFileSync(new URL("src/protocol/generated.d.ts", import.meta.url), astToString(types));
