/** The list of the table's keys. */

import { t } from "../i18n/language.js";
import { Dialog, showDialog } from "../ui/dialog.js";

const LIST: [keys: string[], words: string][] = [
  [["3", "5"], "move"],
  [["3", "a"], "cell"],
  [["a", "h"], "home"],
  [["8", "v", "1", "3"], "count"],
  [["←", "→", "↑", "↓"], "arrows"],
  [["Enter"], "enter"],
  [["Shift+↑", "Shift+↓"], "grow"],
  [["Esc"], "escape"],
  [["Ctrl+Z"], "undo"],
  [["Ctrl+Y"], "redo"],
  [["h"], "homes"],
  [["/"], "find"],
  [["t"], "hint"],
  [["f"], "finish"],
  [["r"], "resign"],
  [["F2"], "fresh"],
  [["F3"], "pick"],
  [["F4"], "restart"],
  [["n"], "next"],
  [["?"], "list"],
];

export function showKeys() {
  void showDialog((close) => (
    <Dialog title={t("keys.title")} onClose={close}>
      <dl class="keys" tabIndex={0}>
        {LIST.map(([keys, words]) => (
          <>
            <dt>
              {keys.map((key) => (
                <kbd>{key}</kbd>
              ))}
            </dt>
            <dd>{t(`keys.${words}`)}</dd>
          </>
        ))}
      </dl>
    </Dialog>
  ));
}
