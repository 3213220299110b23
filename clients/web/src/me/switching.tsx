/** Makes this browser another player: by a code of either kind, or one that it has been before. */

import { useRef, useState } from "preact/hooks";

import { renameAddress } from "../app/navigation.js";
import { browserStore } from "../app/storage.js";
import { explain, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith, RequestError } from "../net/errors.js";
import { earlierIdentities, identity, setIdentity } from "../net/identity.js";
import { keepInCookie } from "../net/sign-in.js";
import { useLifetime } from "../state/lifetime.js";
import { Button } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { Field, Form, Submit } from "../ui/fields.js";
import { Icon } from "../ui/icon.js";
import { isolated } from "../ui/player.js";
import { toast } from "../ui/toast.js";
import { showRecoveryCode } from "./recovery.js";

/** The key lets this browser alone use a code again, until an answer has arrived. */
function retryKey(): string {
  const key = browserStore.read("codeKey") ?? crypto.getRandomValues(new Uint32Array(5)).join("-");
  browserStore.write("codeKey", key);
  return key;
}

function switchTo(player: Identity) {
  setIdentity(player);
  toast(t("me.welcome", { name: isolated(player.name) }));
}

async function redeem(code: string) {
  const request = { body: { code, key: retryKey() }, as: null };
  const { kind, player } = await api("POST /codes", request);
  const now = identity();
  if (now?.id === player.id) throw new RequestError("not_found", "", "own_code");
  if (now) {
    const name = isolated(now.name);
    const ask = t("me.replaceAsk", { from: name, to: isolated(player.name) });
    if (!(await confirmed(ask, t("me.replaceText", { name }), t("me.useCode")))) return;
  }
  if (kind === "transfer") {
    switchTo(await api("POST /transfers", request));
  } else {
    const recovered = await api("POST /recoveries", request);
    switchTo(recovered);
    void showRecoveryCode(recovered.name, recovered.code, t("recovery.fresh"));
  }
  browserStore.write("codeKey", null);
}

function CodeForm() {
  const input = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<RequestError | null>(null);
  async function submit({ code }: Record<string, string>) {
    setProblem(null);
    try {
      await redeem(code.replace(/^.*#code=/, "").trim());
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      setProblem(error);
      input.current?.focus();
    }
  }
  useLifetime((signal) => {
    const takeFromLink = () => {
      const code = new URLSearchParams(location.hash.slice(1)).get("code");
      if (!code) return;
      renameAddress("/me");
      input.current!.value = code;
      input.current!.form!.requestSubmit();
    };
    addEventListener("hashchange", takeFromLink, { signal });
    takeFromLink();
  }, []);
  const isMalformed = failedWith(problem, "bad_message");
  return (
    <Form class="stack tight" onSubmit={submit}>
      <div class="joined">
        <Field label={t("me.code")}>
          <input
            ref={input}
            name="code"
            required
            autocomplete="off"
            autocapitalize="characters"
            spellcheck={false}
            aria-describedby="code-problem"
          />
        </Field>
        <Submit>{t("me.useCode")}</Submit>
      </div>
      <p class="problem" role="alert" id="code-problem">
        {problem && (isMalformed ? t("error.not_found.wrong_code") : explain(problem))}
      </p>
    </Form>
  );
}

function EarlierPlayer({ player }: { player: Identity }) {
  const [refusal, setRefusal] = useState<string>();
  async function switchBack() {
    try {
      await keepInCookie(player);
      switchTo(player);
    } catch (error) {
      if (!(error instanceof RequestError && error.code === "unauthorized")) throw error;
      setRefusal(error.reason === "banned" ? "me.banned" : "me.signedOut");
    }
  }
  return (
    <li>
      <span class="stack tight grow">
        <b>
          <bdi>{player.name}</bdi>
        </b>
        <span class="problem small" role="alert">
          {refusal && t(refusal, { name: isolated(player.name) })}
        </span>
      </span>
      <Button class="small" onClick={switchBack}>
        {t("me.switchBack")}
      </Button>
    </li>
  );
}

export function SwitchingPanel() {
  const earlier = earlierIdentities();
  return (
    <section class="panel stack switching">
      <h2>
        <Icon name="people" />
        {t(identity() ? "me.another" : "me.playedBefore")}
      </h2>
      <p class="muted">{t("me.anotherText")}</p>
      <CodeForm />
      {earlier.length > 0 && (
        <>
          <h3>{t("me.earlier")}</h3>
          <ul class="list">
            {earlier.map((player) => (
              <EarlierPlayer key={player.id} player={player} />
            ))}
          </ul>
        </>
      )}
    </section>
  );
}
