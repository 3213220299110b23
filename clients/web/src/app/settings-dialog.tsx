import { t } from "../i18n/language.js";
import { Dialog, showDialog } from "../ui/dialog.js";
import { Choice } from "../ui/fields.js";
import { changeSetting, CHOICES, setting, SETTING_NAMES } from "./settings.js";

export function openSettings() {
  showDialog((close) => (
    <Dialog title={t("settings")} onClose={close}>
      <div class="settings">
        {SETTING_NAMES.map((name) => (
          <Choice
            legend={t(`setting.${name}`)}
            name={name}
            options={CHOICES[name].map((value) => [value, t(`setting.${name}.${value}`)])}
            value={setting(name)}
            onChange={(value) => changeSetting(name, value)}
          />
        ))}
      </div>
      <a href="/about">{t("nav.about")}</a>
    </Dialog>
  ));
}
