/** The host's controls, which a club's admins have too. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { EventView } from "../state/event.js";
import { Button, IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { nameInText } from "../ui/player.js";
import { isOver, stageOf } from "./course.js";
import { EventForm, type Terms } from "./form.js";

/** Ask with the words of `event.NAME` and `event.NAME.text`. */
export const agreesTo = (name: string) =>
  confirmed(t(`event.${name}`), t(`event.${name}.text`), t(`event.${name}`));

function FinalButton({ name, work }: { name: string; work: () => unknown }) {
  return (
    <Button class="risky" onClick={async () => (await agreesTo(name)) && work()}>
      {t(`event.${name}`)}
    </Button>
  );
}

function BeforeTheStart({ view: { event, entrants } }: { view: EventView }) {
  const [isEditing, setEditing] = useState(false);
  const params = { event: event.event };
  const isEmpty = event.pace === "live" && !entrants;
  const start = async () => {
    if (!event.starts_at || (await agreesTo("start")))
      await api("POST /events/{event}/start", { params });
  };
  const save = async (body: Terms) => {
    await api("PATCH /events/{event}", { params, body });
    setEditing(false);
  };
  return (
    <>
      <Button
        class={classes(!event.starts_at && "primary")}
        icon="play"
        disabled={isEmpty}
        onClick={start}
      >
        {t("event.start")}
      </Button>
      <Button icon="pencil" onClick={() => setEditing(true)}>
        {t("event.edit")}
      </Button>
      <FinalButton name="cancel" work={() => api("DELETE /events/{event}", { params })} />
      {isEmpty && <span class="muted small">{t("event.startNeeds")}</span>}
      {isEditing && (
        <Dialog title={t("event.edit")} stays onClose={() => setEditing(false)}>
          <EventForm from={event} editing action={t("event.save")} onSubmit={save} />
          <Button onClick={() => setEditing(false)}>{t("cancel")}</Button>
        </Dialog>
      )}
    </>
  );
}

export function HostControls({ view }: { view: EventView }) {
  const { event } = view;
  if (!view.mayHost || isOver(event)) return null;
  const params = { event: event.event };
  const endRound = () =>
    api("POST /events/{event}/rounds/{round}/end", {
      params: { ...params, round: Number(event.round) },
    });
  return (
    <div class="row" role="group" aria-label={t("event.controls")}>
      {event.phase === "waiting" ? (
        <BeforeTheStart view={view} />
      ) : (
        <>
          {stageOf(event) === "round" && event.round !== event.rounds && (
            <FinalButton name="endRound" work={endRound} />
          )}
          <FinalButton name="end" work={() => api("POST /events/{event}/end", { params })} />
        </>
      )}
    </div>
  );
}

export const mayRemove = ({ event, mayHost }: EventView, player: Player) =>
  mayHost && !isOver(event) && player.id !== identity()?.id;

export function RemoveButton({ view, player }: { view: EventView; player: Player }) {
  if (!mayRemove(view, player)) return null;
  const label = t("event.remove", { name: nameInText(player) });
  const params = { event: view.event.event, player: player.id };
  const remove = async () => {
    if (await confirmed(label, t("event.remove.text"), t("event.remove.yes")))
      await api("DELETE /events/{event}/entrants/{player}", { params });
  };
  return <IconButton icon="close" label={label} onClick={remove} />;
}
