/** Paste or open a solution, and watch it. The imported game lives in the history entry. */

import { navigate, setTitle } from "../old/router.js";
import { tabStore } from "../app/storage.js";
import { shortCardName } from "../board/art.js";
import { explain, hasWords, t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { api } from "../old/api.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { showLine } from "../study/line.js";
import { linkButton } from "../study/stage.js";
import { whileBusy } from "../old/buttons.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { field, onSubmit, select } from "../old/fields.js";
import { icon } from "../old/icons.js";

const MAX_BYTES = 64 * 1024;
const EXAMPLE = `#617
83 8a 4b 2c 27 72 46 42 4d 83
48 47 dh 74v2 1d 16 1h 76 74 21
2a d2 82 87 27 28 4h 32v3 3d 34
53 5a 57 5b 58 35v2 13v5 15 1a
`;

/** The values of an error that are a card or a variant, and how each is named. @type {Record<string, (value: string) => string>} */
const NAMERS = {
  card: shortCardName,
  base: shortCardName,
  wanted: shortCardName,
  variant: (name) => t(`variant.${name}`),
  named_variant: (name) => t(`variant.${name}`),
};

/** Which move failed, if one did, and why. @param {unknown} error @returns {Child} */
function explainImport(error) {
  const { reason, values } = /** @type {Partial<Problem>} */ (error);
  const key = `import.why.${reason}`;
  if (!failedWith(error, "bad_solution") || !hasWords(key)) return explain(error);
  const named = Object.entries(values ?? {}).map(([name, value]) => [
    name,
    NAMERS[name]?.(String(value)) ?? value,
  ]);
  const why = t(key, Object.fromEntries(named));
  return values?.number ? [h("b", null, t("import.stuck", values)), h("span", null, why)] : why;
}

/** @param {PageContext} context */
function importForm({ signal }) {
  const draft = tabStore.read("import") ?? {};
  const text = h("textarea", {
    name: "text",
    rows: 8,
    spellcheck: "false",
    autocapitalize: "off",
    placeholder: EXAMPLE.slice(0, 40).concat("…"),
  });
  text.value = draft.text ?? "";
  const deal = h("input", {
    name: "deal",
    inputmode: "numeric",
    autocomplete: "off",
    placeholder: t("import.fromText"),
    value: draft.deal,
  });
  /** @type {[string, string][]} */
  const variants = VARIANT_NAMES.map((name) => [name, t(`variant.${name}`)]);
  const variant = select("variant", [["", t("import.fromText")], ...variants], draft.variant);
  const chooser = h("input", { type: "file", hidden: true });
  const fileName = h("bdi", { class: "muted small file-name" });
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "button primary" }, icon("play"), t("import.watch"));

  /** A file goes as its bytes, since the server knows more encodings than a text box. @type {File | null} */
  let file = null;
  /** @param {File | null} chosen */
  const setFile = (chosen) => {
    file = chosen;
    fill(fileName, chosen?.name);
  };

  const send = async () => {
    const number = dealNumber(deal.value);
    const body = file ?? new Blob([text.value]);
    if (!file && !text.value.trim()) return fill(problem, t("import.why.no_moves"));
    if (body.size > MAX_BYTES) return fill(problem, t("import.why.too_long"));
    if (deal.value.trim() && !number) return fill(problem, t("import.why.bad_deal"));
    fill(problem);
    const query = new URLSearchParams();
    if (number) query.set("deal", String(number));
    if (variant.value) query.set("variant", variant.value);
    try {
      const imported = await api(`/imports?${query}`, { method: "POST", body, signal });
      navigate("/import", { state: { imported } });
    } catch (error) {
      if (!signal.aborted) fill(problem, explainImport(error));
    }
  };

  /** @param {File | undefined} chosen */
  const open = (chosen) => {
    if (!chosen) return;
    void whileBusy(submit, async () => {
      // A browser refuses to send a file that has been edited since, so its bytes are kept.
      setFile(new File([await chosen.slice(0, MAX_BYTES + 1).arrayBuffer()], chosen.name));
      await send();
    });
  };
  chooser.addEventListener("change", () => {
    open(chooser.files?.[0]);
    // The same file may be chosen again once it is mended.
    chooser.value = "";
  });
  text.addEventListener("input", () => setFile(null));

  const showExample = () => {
    setFile(null);
    text.value = EXAMPLE;
    deal.value = variant.value = "";
    submit.focus();
  };
  const keepDraft = () => {
    const kept = text.value.slice(0, MAX_BYTES + 1);
    tabStore.write("import", { text: kept, deal: deal.value, variant: variant.value });
  };
  signal.addEventListener("abort", keepDraft);
  addEventListener("pagehide", keepDraft, { signal });

  const form = h(
    "form",
    { class: "panel stack import" },
    field(t("import.text"), text),
    h("div", { class: "fields" }, field(t("stat.deal"), deal), field(t("import.variant"), variant)),
    problem,
    h(
      "div",
      { class: "row" },
      submit,
      h(
        "button",
        { type: "button", class: "button", onclick: () => chooser.click() },
        t("import.open"),
      ),
      h(
        "button",
        { type: "button", class: "button quiet", onclick: showExample },
        t("import.example"),
      ),
      fileName,
    ),
    chooser,
  );
  onSubmit(form, submit, send);
  form.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  form.addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) event.preventDefault();
    open(event.dataTransfer?.files[0]);
  });
  return form;
}

/** @param {PageContext} context */
export default async function importPage(context) {
  setTitle(t("import.title"));
  await Promise.all([stylesheet("gallery"), stylesheet("study")]);
  context.signal.throwIfAborted();
  const imported = history.state?.imported;
  if (imported) {
    const again = linkButton("previous", t("import.another"), "/import");
    // Going back finds the form as it was. Another solution is seldom for the same deal.
    again.addEventListener("click", () => tabStore.write("import", {}));
    return showLine(context, t("import.text"), imported, again);
  }
  fill(
    context.main,
    h(
      "div",
      { class: "page narrow" },
      h(
        "div",
        { class: "stack tight" },
        h("h1", null, t("import.title")),
        h("p", { class: "muted" }, t("import.lead")),
      ),
      importForm(context),
      h("p", { class: "muted small" }, t("import.formats")),
    ),
  );
}
