/** The table's buttons. */

import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";
import { winBonus } from "../rules/game.js";
import { classes } from "../ui/classes.js";
import { Icon, type IconName } from "../ui/icon.js";
import type { Actions } from "./actions.js";
import type { Table } from "./table.js";

export function Controls({ table, children }: { table: Table; children?: ComponentChildren }) {
  const { game, prediction } = table.seat;
  const { run, busy } = table.actions;
  const { hints } = table.feed.room.options;
  const { moves, status } = game.tally;
  const count = game.finishMoves();
  const canFinish = count !== null;
  const button = (name: keyof Actions, icon: IconName, isIdle?: boolean, note?: string) => (
    <button
      type="button"
      class={classes("button", name === "finish" && "primary")}
      data-action={name}
      disabled={status !== "playing" && name !== "menu"}
      aria-disabled={isIdle}
      aria-busy={busy.value.includes(name) || undefined}
      onClick={run[name]}
    >
      <Icon name={icon} />
      <span>
        {t(`table.${name}`)}
        {note && <small>{note}</small>}
      </span>
    </button>
  );
  const price = canFinish
    ? t("table.price", { count, points: winBonus(moves) - winBonus(moves + count) })
    : "";
  // Finish takes the place of one button, so that the others stay where they are.
  return (
    <div class="table-controls">
      {button("undo", "undo", !game.history.length && prediction.knowsPast)}
      {(hints || !canFinish) && button("redo", "redo", !prediction.redo)}
      {hints && !canFinish && button("hint", "hint")}
      {canFinish && button("finish", "finish", undefined, price)}
      {button("resign", "flag")}
      {button("menu", "cards")}
      {children}
    </div>
  );
}
