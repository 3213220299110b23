import { siteName } from "../app/frame.js";

export { navigate, renameAddress, revisit as showPage } from "../app/navigation.js";

/** @param {string} title */
export function setTitle(title) {
  document.title = title ? `${title} · ${siteName}` : siteName;
}
