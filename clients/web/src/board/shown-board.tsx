import { useLayoutEffect, useRef } from "preact/hooks";

import { setting } from "../app/settings.js";
import { language, t } from "../i18n/language.js";
import { BoardView } from "./view.js";

interface Props {
  board: Board;
  /** The order in which cards fly when `board` changes. */
  steps?: Step[];
  animate?: boolean;
  /** What a screen reader calls the board. */
  label?: string;
  /** Whether the places show their keys. It is read once. */
  labels?: boolean;
  /** A step whose cards and target are lit. */
  lit?: Step | null;
}

/** A board to look at. It takes its size from CSS. */
export function ShownBoard({ board, steps, animate, label = t("board"), labels, lit }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const view = useRef<BoardView>(null);
  useLayoutEffect(() => {
    view.current ??= new BoardView({ element: element.current!, labels });
    view.current.resize(true);
  }, [language(), setting("cards")]);
  useLayoutEffect(() => view.current!.show(board, { steps, animate }), [board]);
  useLayoutEffect(() => view.current!.light(lit), [board, lit?.join()]);
  return <div ref={element} class="board" role="img" aria-label={label} />;
}
