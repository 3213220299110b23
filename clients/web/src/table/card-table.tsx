/** The table at which one plays, as a whole page: the board, its figures and its buttons. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { useFrame } from "../app/frame.js";
import { openSettings } from "../app/settings-dialog.js";
import { setting } from "../app/settings.js";
import { language, t } from "../i18n/language.js";
import { IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Icon } from "../ui/icon.js";
import { Controls } from "./controls.js";
import { Figures, TableTitle } from "./figures.js";
import { Celebration } from "./sheet.js";
import { type Table, useOnceStill } from "./table.js";
import { Speech } from "./voice.js";

interface Props {
  table: Table;
  class?: string;
  /** Under the figures, where a race has its rivals. */
  aside?: ComponentChildren;
  /** Over the cards' top edge, where the guided game has its coach. */
  above?: ComponentChildren;
  /** More buttons. */
  controls?: ComponentChildren;
  /** A `Sheet` to lay over the board, once the last cards have flown. */
  cover?: ComponentChildren;
}

export function CardTable({ table, class: style, aside, above, controls, cover }: Props) {
  useFrame("table", "felt");
  const holder = useRef<HTMLDivElement>(null);
  const covering = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => holder.current!.append(table.view.element), []);
  useLayoutEffect(
    () => table.restyle(),
    [language(), setting("hand"), setting("cards"), setting("needed")],
  );
  const isCovered = useOnceStill(Boolean(cover));
  useLayoutEffect(() => {
    covering.current!.querySelector("section")?.focus({ preventScroll: true });
  }, [isCovered]);
  const { game, unsent } = table.seat;
  const { status } = game.tally;
  return (
    <div class={classes("card-table", style)} data-status={status} data-unsent={unsent}>
      <div class="table-info">
        <TableTitle feed={table.feed} />
        <div class="table-exits">
          <a class="icon-button" href="/" aria-label={t("nav.home")}>
            <Icon name="home" />
          </a>
          <IconButton icon="settings" label={t("settings")} onClick={openSettings} />
        </div>
        <Figures table={table} />
        <div class="table-aside">{aside}</div>
      </div>
      <div class="table-board">
        {above}
        <div ref={holder} class="board-holder" />
        <Speech voice={table.voice} />
        <div ref={covering} class="table-cover">
          {isCovered && status === "won" && <Celebration />}
          {isCovered && cover}
        </div>
      </div>
      <Controls table={table}>{controls}</Controls>
    </div>
  );
}
