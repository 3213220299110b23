/** Boards side by side, each under its player's name and figures. */

import { useRef, useState } from "preact/hooks";

import { ShownBoard } from "../board/shown-board.js";
import { t } from "../i18n/language.js";
import { StandingBadge } from "../room/standing-badge.js";
import { useLifetime } from "../state/lifetime.js";
import { IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { nameOf, PlayerName } from "../ui/player.js";
import type { Shown } from "./recording.js";

const NARROW_PIXELS = 330;

/** A seat, with all that its frame says about it. */
export interface Framed extends Shown {
  isAway?: boolean;
  /** The order in which the cards of its last move fly. */
  steps?: Step[];
}

interface Looks {
  animate: boolean;
  /** Whether the places show their keys, which explain the notation. */
  labels?: boolean;
  lit?: Step | null;
}

interface FrameProps extends Looks {
  seat: Framed;
  index: number;
  isEnlarged: boolean;
  onToggle: () => void;
}

function Frame({ seat, index, isEnlarged, onToggle, ...looks }: FrameProps) {
  const element = useRef<HTMLElement>(null);
  const [isNarrow, setNarrow] = useState(false);
  useLifetime((until) => {
    // The bar has the frame's width, and a height that nothing here changes.
    const observer = new ResizeObserver(([{ contentRect }]) => {
      setNarrow(contentRect.width <= NARROW_PIXELS);
    });
    observer.observe(element.current!.querySelector(".bar")!);
    until.addEventListener("abort", () => observer.disconnect());
  }, []);
  const { player, kind, board, tally } = seat;
  const { home = 0, moves = 0, score = 0 } = tally ?? {};
  const name = nameOf(player);
  const progress = <b>{progressOf(tally)}%</b>;
  const style = [isNarrow && "narrow", isEnlarged && "enlarged", !board && "boardless"];
  return (
    <section ref={element} class={classes("frame felt", ...style)} data-seat={index}>
      <header>
        <div class="row grow">
          <PlayerName player={player} kind={kind} />
          <StandingBadge seat={seat} connected={!seat.isAway} />
        </div>
        <span class="small">
          {progress}
          {` · ${home}/52 · ${t("moves", { count: moves })}`}
        </span>
        <IconButton
          icon={isEnlarged ? "shrink" : "enlarge"}
          label={isEnlarged ? t("gallery.shrink") : t("gallery.enlarge", { name })}
          onClick={onToggle}
        />
      </header>
      <ProgressBar tally={tally} seat={index} />
      <div class="frame-body">
        {board ? (
          <ShownBoard
            board={board}
            steps={seat.steps}
            label={t("gallery.board", { name })}
            {...looks}
          />
        ) : (
          <div class="progress-only">
            {progress}
            {`${t("cardsHome", { count: home })} · ${t("points", { count: score })}`}
          </div>
        )}
      </div>
    </section>
  );
}

export interface GalleryProps extends Looks {
  /** A seat that is null is left out. */
  seats: (Framed | null)[];
  /** The seat that is enlarged at first. */
  enlarged?: number | null;
}

export function Gallery({ seats, enlarged = null, ...looks }: GalleryProps) {
  const [chosen, setChosen] = useState(enlarged);
  const count = seats.filter(Boolean).length;
  const large = count > 1 && chosen !== null && seats[chosen] ? chosen : null;
  return (
    <div
      class={classes("gallery", large !== null && "focused")}
      data-count={count}
      style={{ "--others": Math.max(1, count - 1) }}
    >
      {seats.map(
        (seat, index) =>
          seat && (
            <Frame
              key={index}
              seat={seat}
              index={index}
              isEnlarged={index === large}
              onToggle={() => setChosen(index === large ? null : index)}
              {...looks}
            />
          ),
      )}
    </div>
  );
}
