/** Paste or open a solution, and watch it. The imported game lives in the history entry. */

import { useRef, useState } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { tabStore } from "../app/storage.js";
import { shortCardName } from "../board/art.js";
import { explain, hasWords, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith, RequestError } from "../net/errors.js";
import type { Imported } from "../protocol/index.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { Line } from "../study/line.js";
import { Button, LinkButton, useWork } from "../ui/buttons.js";
import { Field, Select } from "../ui/fields.js";

const MAX_BYTES = 64 * 1024;
const EXAMPLE = `#617
83 8a 4b 2c 27 72 46 42 4d 83
48 47 dh 74v2 1d 16 1h 76 74 21
2a d2 82 87 27 28 4h 32v3 3d 34
53 5a 57 5b 58 35v2 13v5 15 1a
`;

const variantName = (name: string) => t(`variant.${name}`);

/** The values of an error that are a card or a variant, and how each is named. */
const NAMERS: Record<string, (value: string) => string> = {
  card: shortCardName,
  base: shortCardName,
  wanted: shortCardName,
  variant: variantName,
  named_variant: variantName,
};

interface Draft {
  text: string;
  deal: string;
  variant: VariantName | "";
}

const EMPTY: Draft = { text: "", deal: "", variant: "" };

/** Which move failed, if one did, and why. */
function Problem({ error }: { error: unknown }) {
  const { reason, values } = error as RequestError;
  const key = `import.why.${reason}`;
  if (!failedWith(error, "bad_solution") || !hasWords(key)) return <>{explain(error)}</>;
  const named = Object.entries(values ?? {}).map(([name, value]) => [
    name,
    NAMERS[name]?.(String(value)) ?? value,
  ]);
  return (
    <>
      {values?.number && <b>{t("import.stuck", values)}</b>}
      <span>{t(key, Object.fromEntries(named))}</span>
    </>
  );
}

/** A file goes as its bytes, since the server knows more encodings than a text box. */
function translate({ text, deal, variant }: Draft, file: File | null) {
  const refusal = (reason: string) => new RequestError("bad_solution", reason, reason);
  const number = dealNumber(deal);
  const body = file ?? new Blob([text]);
  if (!file && !text.trim()) throw refusal("no_moves");
  if (body.size > MAX_BYTES) throw refusal("too_long");
  if (deal.trim() && !number) throw refusal("bad_deal");
  const params = { deal: number ?? undefined, variant: variant || undefined };
  return api("POST /imports", { params, body });
}

function ImportForm() {
  const [draft, setDraft] = useState<Draft>(() => ({ ...EMPTY, ...tabStore.read("import") }));
  const [file, setFile] = useState<File | null>(null);
  const [problem, setProblem] = useState<unknown>(null);
  const form = useRef<HTMLFormElement>(null);
  const chooser = useRef<HTMLInputElement>(null);
  const { busy, run } = useWork();

  function edit(changes: Partial<Draft>) {
    const next = { ...draft, ...changes };
    setDraft(next);
    if ("text" in changes) setFile(null);
    tabStore.write("import", { ...next, text: next.text.slice(0, MAX_BYTES + 1) });
  }

  async function send(sent: File | null) {
    setProblem(null);
    try {
      const imported = await translate(draft, sent);
      if (form.current) navigate("/import", { state: { imported } });
    } catch (error) {
      setProblem(error);
    }
  }

  async function open(chosen: File) {
    // A browser refuses to send a file that has been edited since, so its bytes are kept.
    const kept = new File([await chosen.slice(0, MAX_BYTES + 1).arrayBuffer()], chosen.name);
    setFile(kept);
    await send(kept);
  }

  function choose() {
    const chosen = chooser.current!.files?.[0];
    if (chosen) void run(() => open(chosen));
    // The same file may be chosen again once it is mended.
    chooser.current!.value = "";
  }

  function drop(event: DragEvent) {
    const dropped = event.dataTransfer?.files[0];
    if (!dropped) return;
    event.preventDefault();
    void run(() => open(dropped));
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void run(() => send(file));
  }

  function showExample() {
    edit({ ...EMPTY, text: EXAMPLE });
    form.current!.querySelector<HTMLElement>("[type=submit]")!.focus();
  }

  const variants = VARIANT_NAMES.map((name) => [name, variantName(name)] as const);
  return (
    <form
      ref={form}
      class="panel stack import"
      onSubmit={submit}
      onDragOver={(event) => event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={drop}
    >
      <Field label={t("import.text")}>
        <textarea
          name="text"
          rows={8}
          spellcheck={false}
          autocapitalize="off"
          placeholder={`${EXAMPLE.slice(0, 40)}…`}
          value={draft.text}
          onInput={(event) => edit({ text: event.currentTarget.value })}
        />
      </Field>
      <div class="fields">
        <Field label={t("stat.deal")}>
          <input
            name="deal"
            inputMode="numeric"
            autocomplete="off"
            placeholder={t("import.fromText")}
            value={draft.deal}
            onInput={(event) => edit({ deal: event.currentTarget.value })}
          />
        </Field>
        <Field label={t("import.variant")}>
          <Select<Draft["variant"]>
            name="variant"
            options={[["", t("import.fromText")], ...variants]}
            value={draft.variant}
            onChange={(variant) => edit({ variant })}
          />
        </Field>
      </div>
      <p class="problem" role="alert">
        {problem !== null && <Problem error={problem} />}
      </p>
      <div class="row">
        <Button type="submit" class="primary" icon="play" aria-busy={busy || undefined}>
          {t("import.watch")}
        </Button>
        <Button onClick={() => chooser.current!.click()}>{t("import.open")}</Button>
        <Button class="quiet" onClick={showExample}>
          {t("import.example")}
        </Button>
        <bdi class="muted small file-name">{file?.name}</bdi>
      </div>
      <input ref={chooser} type="file" hidden onChange={choose} />
    </form>
  );
}

export default function ImportPage() {
  useTitle(t("import.title"));
  const [imported] = useState<Imported | undefined>(history.state?.imported);
  if (imported) {
    // Going back finds the form as it was. Another solution is seldom for the same deal.
    const clear = () => tabStore.write("import", {});
    return (
      <Line title={t("import.text")} line={imported}>
        <LinkButton class="small" icon="previous" href="/import" onClick={clear}>
          {t("import.another")}
        </LinkButton>
      </Line>
    );
  }
  return (
    <div class="page narrow">
      <div class="stack tight">
        <h1>{t("import.title")}</h1>
        <p class="muted">{t("import.lead")}</p>
      </div>
      <ImportForm />
      <p class="muted small">{t("import.formats")}</p>
    </div>
  );
}
