/** Saving a file. */

import type { ComponentChildren } from "preact";

import { credentials } from "../net/api.js";
import { RequestError } from "../net/errors.js";
import { LinkButton, useWork } from "./buttons.js";

const SAVING_MILLISECONDS = 60_000;

export function saveFile(name: string, contents: Blob) {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MILLISECONDS);
}

interface Props {
  href: string;
  name: string;
  /** A private file needs the player's token, which a link cannot carry, so the page fetches it. */
  isPrivate: boolean;
  children: ComponentChildren;
}

/** A link to a file that a route makes. */
export function FileLink({ href, name, isPrivate, children }: Props) {
  const { busy, run } = useWork();
  const fetchAndSave = (click: MouseEvent) => {
    click.preventDefault();
    void run(async () => {
      const response = await fetch(href, { headers: credentials() }).catch(() => null);
      if (!response) throw new RequestError("offline");
      if (!response.ok) throw RequestError.of(await response.json());
      saveFile(name, await response.blob());
    });
  };
  return (
    <LinkButton
      href={href}
      download=""
      icon="download"
      aria-busy={busy || undefined}
      onClick={isPrivate ? fetchAndSave : undefined}
    >
      {children}
    </LinkButton>
  );
}
