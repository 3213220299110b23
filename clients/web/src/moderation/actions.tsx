/** The buttons by which a moderator acts on a player. */

import { useState } from "preact/hooks";

import { today } from "../daily/days.js";
import { explain, formatDay, t } from "../i18n/language.js";
import { askName, nameRefusal } from "../me/name.js";
import { api } from "../net/api.js";
import type { NewAction, Subject } from "../protocol/index.js";
import { Button } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { confirmed, Dialog, showDialog } from "../ui/dialog.js";
import { Field, Form, Submit } from "../ui/fields.js";
import { isolated } from "../ui/player.js";
import { toast } from "../ui/toast.js";

interface Props {
  player: Subject;
  onDone: () => void;
}

async function act(body: NewAction) {
  const { name } = await api("POST /moderation/actions", { body });
  toast(`${t(`mod.did.${body.action}`)}: ${isolated(name)}`);
}

/**
 * Every action asks first. Most of them move the rows of their list, so that a second tap would
 * otherwise act on another player.
 */
export function ActionButton(
  props: Props & Pick<NewAction, "action" | "day" | "room"> & { label?: string },
) {
  const { action, player, day, room, onDone, label = t(`mod.${action}`) } = props;
  async function ask() {
    const values = { name: isolated(player.name), day: day ? formatDay(day) : "" };
    if (!(await confirmed(t(`mod.${action}Ask`, values), t(`mod.${action}Text`), label))) return;
    await act({ action, player: player.id, day, room });
    onDone();
  }
  const isRisky = action === "ban" || action === "strike";
  return (
    <Button class={classes("small", isRisky && "risky")} onClick={ask}>
      {label}
    </Button>
  );
}

export function BanButton(props: Props) {
  const { banned, moderator } = props.player;
  if (moderator && !banned) return null;
  return <ActionButton action={banned ? "unban" : "ban"} {...props} />;
}

export function ForceNameButton({ player, onDone }: Props) {
  const ask = () =>
    askName({
      title: t("mod.renameAsk", { name: isolated(player.name) }),
      name: t("mod.plainName", { number: player.id.slice(0, 4) }),
      note: t("mod.renameText"),
      save: (name) =>
        act({ action: "rename", player: player.id, name }).then(() => null, nameRefusal),
      onSaved: onDone,
    });
  return (
    <Button class="small" onClick={ask}>
      {t("mod.rename")}
    </Button>
  );
}

function StrikeDayDialog({ player, close }: { player: Subject; close: () => void }) {
  const [problem, setProblem] = useState<string>();
  const strike = ({ day }: Record<string, string>) =>
    act({ action: "strike", player: player.id, day }).then(close, (error) =>
      setProblem(explain(error)),
    );
  return (
    <Dialog title={t("mod.strikeWhich", { name: isolated(player.name) })} onClose={close}>
      <Form onSubmit={strike}>
        <p>{t("mod.strikeText")}</p>
        <div class="joined">
          <Field label={t("mod.day")}>
            <input type="date" name="day" required defaultValue={today()} max={today()} />
          </Field>
          <Submit class="danger">{t("mod.strike")}</Submit>
        </div>
        <p class="problem" role="alert">
          {problem}
        </p>
      </Form>
    </Dialog>
  );
}

/** For a player who was found by name, so the day has to be asked for. */
export function StrikeDayButton({ player }: { player: Subject }) {
  const ask = () => showDialog((close) => <StrikeDayDialog player={player} close={close} />);
  return (
    <Button class="small risky" onClick={ask}>
      {t("mod.strike")}
    </Button>
  );
}
