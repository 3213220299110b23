import { useRef, useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { linkTo } from "../net/site.js";
import { useTask } from "../state/answers.js";
import { useLifetime } from "../state/lifetime.js";

/**
 * A link to a page of this site as a QR code, for the phones in a room. The server draws it only
 * once it is on the screen, and it is hidden if that fails. CSS may resize `.qr`.
 */
export function QrCode({ path, size = 160 }: { path: string; size?: number }) {
  const image = useRef<HTMLImageElement>(null);
  const [isSeen, setSeen] = useState(false);
  useLifetime((signal) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) setSeen(true);
    });
    observer.observe(image.current!);
    signal.addEventListener("abort", () => observer.disconnect());
  }, []);
  const link = linkTo(path);
  const code = useTask(isSeen ? link : null, (signal) =>
    api("POST /qr", { body: { link }, signal }),
  );
  return (
    <img
      ref={image}
      class="qr"
      alt={t("qr")}
      width={size}
      height={size}
      src={code.value?.image}
      hidden={Boolean(code.error)}
    />
  );
}
