/** The page for a line that nobody played here: an imported solution, or the solver's own. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";

import { reducedMotion } from "../app/settings.js";
import { t } from "../i18n/language.js";
import { Game } from "../rules/game.js";
import { record, Recording } from "../viewer/recording.js";
import { usePlayback } from "../viewer/use-playback.js";
import { MoveList } from "./moves.js";
import { CopyGameButton, type Deal, dealLine, PlayDealButton, resultLine, Study } from "./study.js";

interface Props {
  title: string;
  line: Deal & { commands: string[] };
  /** The way back. */
  children: ComponentChildren;
}

export function Line({ title, line, children }: Props) {
  const { deal, variant, commands } = line;
  const frames = useMemo(() => record(Game.dealt(deal, variant), commands), [commands]);
  const named = () => Recording.ofLine(title, frames);
  const playback = usePlayback(frames, named, (made) => reducedMotion() || made.play());
  // The title names the board, and changes with the language.
  useLayoutEffect(() => playback.extend(named(), false), [title]);
  const { tally } = frames[commands.length];
  return (
    <Study title={title} subtitle={dealLine(line)} playback={playback}>
      <section class="panel stack">
        <p class="tally-line">{resultLine(tally)}</p>
        {tally.status === "playing" && <p class="muted small">{t("import.unfinished")}</p>}
        <div class="row">
          <CopyGameButton {...line} />
          <PlayDealButton {...line} />
          {children}
        </div>
      </section>
      <MoveList playback={playback} />
    </Study>
  );
}
