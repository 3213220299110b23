/** The controls of a playback: buttons, a scrubber, the speed and the keys. */

import { useState } from "preact/hooks";

import { formatClock, t } from "../i18n/language.js";
import { useLifetime } from "../state/lifetime.js";
import { Select } from "../ui/fields.js";
import { Icon, type IconName } from "../ui/icon.js";
import { nameOf } from "../ui/player.js";
import { BoardInWords, MoveLabel, spokenMove } from "./narration.js";
import type { Playback } from "./playback.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

interface Props {
  playback: Playback;
}

function useKeys(playback: Playback) {
  useLifetime(
    (signal) => {
      const actions: Record<string, () => void> = {
        ArrowLeft: () => playback.seek(playback.index - 1),
        ArrowRight: () => playback.seek(playback.index + 1),
        Home: () => playback.seek(0),
        End: () => playback.toPresent(),
        " ": () => playback.toggle(),
      };
      const onKey = (event: KeyboardEvent) => {
        if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
        const owners = event.key === " " ? "button, summary, [type=checkbox]" : "[type=range]";
        const typed = `dialog, select, textarea, input:not([type=range], [type=checkbox])`;
        if (!actions[event.key] || (event.target as Element).closest(`${typed}, ${owners}`)) return;
        event.preventDefault();
        actions[event.key]();
      };
      document.addEventListener("keydown", onKey, { signal });
    },
    [playback],
  );
}

/** These act at once, so that a quick second press is never ignored as an `IconButton`'s is. */
function Control(props: { name: IconName; class?: string; onClick: () => void }) {
  const label = t(`playback.${props.name}`);
  return (
    <button
      type="button"
      class={`icon-button ${props.class ?? ""}`}
      aria-label={label}
      title={label}
      onClick={props.onClick}
    >
      <Icon name={props.name} />
    </button>
  );
}

const isMoving = (playback: Playback) =>
  playback.playing || (playback.isRunning && playback.isAtPresent);

export function PlayButton({ playback }: Props) {
  const name = isMoving(playback) ? "pause" : "play";
  return <Control name={name} class="toggle" onClick={() => playback.toggle()} />;
}

function Elapsed({ playback: { time, duration } }: Props) {
  return <span class="elapsed">{`${formatClock(time)} / ${formatClock(duration)}`}</span>;
}

function placeInWords({ index, length, recording }: Playback) {
  const move = recording.moveAt(index);
  if (!move) return t("playback.start");
  const who = recording.size > 1 ? `${nameOf(move.player)}, ` : "";
  return `${t("playback.at", { index, length })}: ${who}${spokenMove(move)}`;
}

/** `timed` shows the clock. */
export function Transport({ playback, timed }: Props & { timed?: boolean }) {
  useKeys(playback);
  const [isScrubbing, setScrubbing] = useState(false);
  const { index, length, recording, isRunning, isAtPresent } = playback;
  const move = recording.moveAt(index);
  // Only a board that stands still is worth reading out.
  const place = isMoving(playback) ? null : placeInWords(playback);
  const scrub = (to: number) => (to < length ? playback.seek(to) : playback.toPresent());
  return (
    <div class="transport" role="group" aria-label={t("playback.controls")}>
      <div class="controls">
        <div class="readout">
          <p class="caption">
            <b>{`${index}/${length}`}</b>
            {move ? <MoveLabel move={move} /> : t("playback.start")}
            {move && recording.size > 1 && <bdi>{nameOf(move.player)}</bdi>}
          </p>
          {timed && <Elapsed playback={playback} />}
        </div>
        <input
          type="range"
          min={0}
          max={length}
          value={index}
          aria-label={t("playback.position")}
          aria-valuetext={place ?? undefined}
          onInput={(event) => scrub(event.currentTarget.valueAsNumber)}
          onFocus={() => setScrubbing(true)}
          onBlur={() => setScrubbing(false)}
        />
        <div class="buttons">
          <Control name="first" onClick={() => playback.seek(0)} />
          <Control name="previous" onClick={() => playback.seek(index - 1)} />
          <PlayButton playback={playback} />
          <Control name="next" onClick={() => playback.seek(index + 1)} />
          {!isRunning && <Control name="last" onClick={() => playback.toPresent()} />}
        </div>
        <div class="pace">
          {!(isRunning && isAtPresent) && (
            <Select
              name="speed"
              aria-label={t("playback.speed")}
              options={SPEEDS.map((speed) => [speed, speed < 1 ? "½×" : `${speed}×`] as const)}
              value={playback.speed}
              onChange={(speed) => playback.setSpeed(speed)}
            />
          )}
          {isRunning && (
            <button
              class={isAtPresent ? "button small at-present" : "button small primary"}
              aria-disabled={isAtPresent}
              onClick={() => playback.toPresent()}
            >
              {t(isAtPresent ? "tv.live" : "playback.toLive")}
            </button>
          )}
        </div>
      </div>
      <p class="unseen" aria-live="polite">
        {!isScrubbing && place}
      </p>
      <div class="unseen">
        {place &&
          recording
            .seatsAt(index)
            .map(
              (seat, key) =>
                seat?.board && (
                  <BoardInWords
                    key={key}
                    board={seat.board}
                    label={t("gallery.board", { name: nameOf(seat.player) })}
                  />
                ),
            )}
      </div>
    </div>
  );
}
