// The pages run on the browsers that package.json's `browserslist` names, and these rules hold them to it.

import css from "@eslint/css";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import compat from "eslint-plugin-compat";
import es from "eslint-plugin-es-x";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Draw with components, so that a player's text stays text.",
}));

// eslint-plugin-compat does not know these.
const tooNew = [
  { object: "AbortSignal", property: "any" },
  { object: "URL", property: "canParse" },
  { object: "URL", property: "parse" },
  { object: "Response", property: "json" },
  ...["checkVisibility", "showPopover", "startViewTransition"].map((property) => ({ property })),
].map((use) => ({ ...use, message: "Too new for Safari 16 or Chrome 103." }));

const scripts = {
  files: ["src/**/*.{js,ts,tsx}"],
  languageOptions: { globals: globals.browser },
  plugins: { compat, "es-x": es },
  // `aggressive` reports a method by its name alone, which is all that untyped code shows.
  settings: { "es-x": { aggressive: true } },
  rules: {
    "compat/compat": "error",
    // Both have findLast. The other two share names with older methods; tsconfig's `lib` keeps them out.
    ...Object.fromEntries(
      Object.entries(es.configs["flat/restrict-to-es2022"].rules).filter(
        ([rule]) => !/iterator-prototype|findlast|resizable/.test(rule),
      ),
    ),
    "es-x/no-class-static-block": "error",
    "es-x/no-regexp-lookbehind-assertions": "error",
  },
};

const styles = {
  files: ["src/**/*.css"],
  language: "css/css",
  plugins: { css },
  rules: {
    // What every browser had by the end of 2021, and what both of ours have beyond that.
    "css/use-baseline": [
      "error",
      {
        available: 2021,
        allowProperties: [
          ...["accent-color", "appearance", "color-scheme", "outline", "overscroll-behavior"],
          ...["user-select", "resize", "backdrop-filter", "scroll-behavior"],
          // Where these are unknown, nothing is lost but polish.
          ...["text-wrap", "forced-color-adjust", "scrollbar-width"],
        ],
        allowPropertyValues: {
          "align-content": ["start", "end"],
          "align-self": ["start", "end"],
          "overflow-wrap": ["anywhere"],
        },
        allowMediaConditions: ["forced-colors"],
        allowSelectors: ["backdrop", "focus-visible", "selection", "fullscreen", "marker"],
      },
    ],
    // The rule above misses custom properties, units in calc() and the syntax of media queries.
    "no-restricted-syntax": [
      "error",
      {
        selector: String.raw`Rule:not(Atrule[name=supports] Rule) Raw[value=/light-dark\(|color-mix\(|oklch\(|\d([dsl]v|cq)[whib]/]`,
        message: "Too new. Use the palette's variables and var(--screen), from base.css.",
      },
      {
        selector: "Dimension[unit=/^([dsl]v|cq)/]:not(Atrule[name=supports] Dimension)",
        message: "Too new. Use var(--screen), or vw and vh.",
      },
      { selector: "FeatureRange", message: "Too new. Use min-width and max-width." },
    ],
  },
};

const components = {
  files: ["src/**/*.{ts,tsx}"],
  extends: [typescript.configs.recommended],
  plugins: { hooks },
  rules: {
    "hooks/rules-of-hooks": "error",
    "no-restricted-syntax": [
      "error",
      {
        selector: "JSXAttribute[name.name=dangerouslySetInnerHTML]",
        message: "Draw with components, so that a player's text stays text.",
      },
      {
        selector:
          "FunctionDeclaration[id.name=/^[A-Z]/] MemberExpression[object.name=socket][property.name=/^on/]",
        message: "A component reads the server through a hook of state/.",
      },
    ],
  },
};

export default defineConfig([
  { ignores: ["cellrace_web/static", "src/protocol/generated.d.ts", ".*_cache"] },
  {
    files: ["**/*.{js,ts,tsx}"],
    ignores: ["**/*.d.ts"],
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...markupSinks, ...tooNew],
    },
  },
  { ...scripts, ignores: ["**/*.d.ts"] },
  { ...components, ignores: ["**/*.d.ts"] },
  { files: ["**/service-worker.js"], languageOptions: { globals: globals.serviceworker } },
  styles,
  { files: ["tests/**", "*.js"], languageOptions: { globals: globals.node } },
]);
