/** The site's own words: what it is, whom to write to, and what it stores. */

import { useTitle } from "../app/frame.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { retentionInWords } from "../me/retention.js";
import { isPrivateSite } from "../net/site.js";
import type { Retention } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";

const STORED = ["player", "games", "public", "browser", "address", "moderation", "deleting"];

/** The server has made this from the host's Markdown, with any HTML in that escaped. */
function HostText({ html }: { html: string }) {
  // eslint-disable-next-line no-restricted-syntax -- no player wrote any of it
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

function Contact({ contact }: { contact: string }) {
  const isMail = /^[^\s@:]+@[^\s@]+\.\w+$/.test(contact);
  const isLink = isMail || /^https?:\/\/\S+$/.test(contact);
  return (
    <p class="prose">
      {t("about.contact")}
      {isLink ? <a href={isMail ? `mailto:${contact}` : contact}>{contact}</a> : contact}
    </p>
  );
}

function WhatIsStored({ retention }: { retention: Retention }) {
  return (
    <div class="prose">
      <p>{t("privacy.lead")}</p>
      <ul>
        {STORED.map((topic) => (
          <li key={topic}>{t(`privacy.${topic}`, retentionInWords(retention))}</li>
        ))}
        {isPrivateSite && <li>{t("privacy.colleague")}</li>}
      </ul>
    </div>
  );
}

export default function AboutPage() {
  useTitle(t("nav.about"));
  const site = useAnswer("GET /site");
  const retention = useAnswer("GET /retention");
  if (!site.value || !retention.value) return <Pending of={[site, retention]} />;
  const { name, about, contact, privacy, version } = site.value;
  return (
    <div class="page narrow about">
      <h1>{t("about.title", { name })}</h1>
      <section class="panel stack">
        {about ? <HostText html={about} /> : <p>{t("about.text")}</p>}
        {contact && <Contact contact={contact} />}
      </section>
      <section class="panel stack" id="privacy">
        <h2>{t("privacy.title")}</h2>
        {privacy ? <HostText html={privacy} /> : <WhatIsStored retention={retention.value} />}
        <p>
          <a href="/me">{t("about.myData")}</a>
        </p>
      </section>
      <p class="muted small version">cellrace {version}</p>
    </div>
  );
}
