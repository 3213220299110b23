/** A link to this site as a QR code, for the phones in a room. */

import { t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { h } from "./dom.js";

/**
 * A black and white square that fills itself in, and is hidden if it cannot. CSS may resize `.qr`.
 * @param {string} path such as `/room/ID` @param {number} [size] in pixels
 */
export function qrCode(path, size = 160) {
  const image = h("img", { class: "qr", alt: t("qr"), width: size, height: size });
  api("/qr", { method: "POST", body: { link: location.origin + path } }).then(
    (code) => (image.src = code.image),
    () => (image.hidden = true),
  );
  return image;
}
