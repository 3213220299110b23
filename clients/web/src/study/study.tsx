/** The frame of a replay, a review or an imported line, and the parts that those pages share. */

import type { ComponentChildren } from "preact";

import { formatDay, t } from "../i18n/language.js";
import { dealAddress } from "../room/terms.js";
import { gameText } from "../rules/game.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { copyText } from "../ui/share.js";
import { Viewer, type ViewerProps } from "../viewer/viewer.js";

export interface Deal {
  deal: number;
  variant: VariantName;
}

/** "Deal #617 · Baker’s Game", or "Deal #617 · Daily FreeCell, 3 May". */
export function dealLine(game: { deal: number | null; variant: VariantName; day?: string | null }) {
  const { deal, variant, day } = game;
  const kind = day ? `${t("dailyGame")}, ${formatDay(day)}` : t(`variant.${variant}`);
  return deal ? `${t("dealNumber", { deal })} · ${kind}` : kind;
}

/** "Won · 41 moves · 1138 points". */
export function resultLine({ status, home, moves, undos, hints, score }: Tally) {
  const parts = [
    status === "won" ? t("status.won") : t("cardsHome", { count: home }),
    t("moves", { count: moves }),
    undos && t("undos", { count: undos }),
    hints && t("hints", { count: hints }),
    t("points", { count: score }),
  ];
  return parts.flatMap((part) => (part ? part.replaceAll(" ", "\u00a0") : [])).join(" · ");
}

/** Says that the first moves of a practice game were played in another. */
export function PracticeNote({ room: { purpose, practice_from: seq } }: { room: Room }) {
  if (purpose !== "practice") return null;
  return (
    <p class="small">
      <span class="badge">{t("replay.practice")}</span>{" "}
      {seq ? t("replay.practiceFrom", { seq }) : t("replay.practiceText")}
    </p>
  );
}

export function CopyGameButton({ deal, variant, commands }: Deal & { commands: string[] }) {
  return (
    <Button class="small" icon="copy" onClick={() => copyText(gameText(deal, variant, commands))}>
      {t("replay.copy")}
    </Button>
  );
}

export function PlayDealButton({ deal, variant }: Deal) {
  return (
    <LinkButton class="small" icon="cards" href={dealAddress(deal, variant)}>
      {t("replay.playDeal")}
    </LinkButton>
  );
}

interface Props extends ViewerProps {
  title: string;
  subtitle: string;
  /** The notes. One board has them beside it, and several have them below. */
  children: ComponentChildren;
}

export function Study({ title, subtitle, children, ...viewer }: Props) {
  const isSingle = viewer.playback.recording.size === 1;
  return (
    <div class={isSingle ? "study single" : "study several"}>
      <header>
        <h1>{title}</h1>
        <p class="muted small">{subtitle}</p>
      </header>
      <Viewer controls="untimed" labels={isSingle} {...viewer} />
      <div class="notes">{children}</div>
    </div>
  );
}
