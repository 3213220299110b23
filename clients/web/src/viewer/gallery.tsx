/** Boards side by side, each under its player's name and figures. */

import { useRef, useState } from "preact/hooks";

import { ShownBoard } from "../board/shown-board.js";
import { t } from "../i18n/language.js";
import type { Racer } from "../protocol/index.js";
import { StandingBadge } from "../room/standing-badge.js";
import { useLifetime } from "../state/lifetime.js";
import { IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { nameOf, PlayerName } from "../ui/player.js";
import { findingInWords } from "./commentary.js";
import type { Remark } from "./evaluation.js";
import type { Shown } from "./recording.js";

const NARROW_PIXELS = 330;

/** A seat, with all that its frame says about it. */
export interface Framed extends Shown {
  isAway?: boolean;
  /** The order in which the cards of its last move fly. */
  steps?: Step[];
  leads?: boolean;
  /** What its last move was, if that is worth a remark. */
  remark?: Remark["kind"];
  /** The moves to go at the deal, which a bar of moves to go starts from. */
  firstToGo?: number | null;
  racer?: Racer;
}

interface Looks {
  animate: boolean;
  /** Whether the solver's word on each board takes the place of its progress. */
  isAnalysed?: boolean;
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

/** How near the game is to a win, as a share of the moves that the deal needed. */
function ToGoBar({ seat: { finding, firstToGo }, index }: { seat: Framed; index: number }) {
  const left = firstToGo ? (finding?.to_go ?? firstToGo) / firstToGo : 1;
  return <span class={`bar series-${index}`} style={{ "--share": Math.max(0, 1 - left) }} />;
}

function Frame({ seat, index, isEnlarged, onToggle, isAnalysed, ...looks }: FrameProps) {
  const element = useRef<HTMLElement>(null);
  const [isNarrow, setNarrow] = useState(false);
  useLifetime((until) => {
    // The gauge has the frame's width, and a height that nothing here changes.
    const observer = new ResizeObserver(([{ contentRect }]) => {
      setNarrow(contentRect.width <= NARROW_PIXELS);
    });
    observer.observe(element.current!.querySelector(".gauge")!);
    until.addEventListener("abort", () => observer.disconnect());
  }, []);
  const { player, kind, board, tally, racer, leads } = seat;
  const isJudged = isAnalysed && board && tally?.status === "playing";
  const finding = isJudged ? seat.finding : null;
  const { home = 0, moves = 0, score = 0 } = tally ?? {};
  const name = nameOf(player);
  const progress = <b>{progressOf(tally)}%</b>;
  const style = [isNarrow && "narrow", isEnlarged && "enlarged", !board && "boardless"];
  return (
    <section
      ref={element}
      class={classes("frame felt", leads && "leading", ...style)}
      data-seat={index}
      data-verdict={finding?.verdict}
      data-remark={seat.remark}
    >
      <header>
        <div class="row grow">
          <PlayerName player={player} kind={kind} />
          {racer && (
            <span class="rating" title={t("me.rating")}>
              {racer.rating}
              {racer.provisional && "?"}
            </span>
          )}
          <StandingBadge seat={seat} connected={!seat.isAway} />
          {leads && (
            <span class="badge gold leads">
              <Icon name="flag" />
              {t("analysis.leads")}
            </span>
          )}
        </div>
        <span class="small">
          {!isJudged && [progress, " · "]}
          {`${home}/52 · ${t("moves", { count: moves })}`}
        </span>
        <IconButton
          icon={isEnlarged ? "shrink" : "enlarge"}
          label={isEnlarged ? t("gallery.shrink") : t("gallery.enlarge", { name })}
          onClick={onToggle}
        />
      </header>
      {isAnalysed && (
        <p class="outlook" data-verdict={finding?.verdict}>
          {finding && findingInWords(finding)}
        </p>
      )}
      <div class="gauge">
        {isJudged ? (
          <ToGoBar seat={seat} index={index} />
        ) : (
          <ProgressBar tally={tally} seat={index} />
        )}
      </div>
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
