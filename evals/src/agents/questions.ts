import type { Page } from "./project.ts";

export interface Question {
  text: string;
  /** It is made up, and only in a page's body: neither the code, the brief nor a model's training has it. */
  gold: RegExp;
}

export const QUESTIONS: Question[] = [
  { text: "How many seconds is the payment webhook retry delay, and why?", gold: /\b47\b/ },
  { text: "Which customer made us keep the legacy CSV export?", gold: /Quillfeather/i },
  // The first page on this is superseded.
  { text: "Which queue do thumbnail jobs go to?", gold: /heron-slow/i },
  // This one shares few words with its page.
  { text: "People got signed out at random last spring. Which machine was to blame?", gold: /basalt-9/i },
];

export const PAGES: Page[] = [
  {
    slug: "webhook-retry-delay",
    title: "The payment webhook retry delay outlasts the provider's lock",
    source: "src/webhooks.ts",
    body:
      "A failed payment webhook is retried after 47 seconds. The provider keeps a lock on each event for a little " +
      "less than that, and answers an earlier retry with a conflict that counts against our quota. Exponential backoff was tried and dropped.",
  },
  {
    slug: "legacy-csv-export",
    title: "The legacy CSV export stays for one customer",
    source: "src/export.ts",
    body:
      "The semicolon-separated export looks unused, but Quillfeather Logistics imports it every night into a system " +
      "that cannot be changed. Their contract names the column order, so the export stays until that contract ends, and gets no new columns.",
  },
  {
    slug: "thumbnails-share-a-queue",
    title: "Thumbnail jobs share the mail queue",
    source: "src/thumbnails.ts",
    body:
      "Thumbnail jobs go to the queue named otter-main, together with outgoing mail. There are few of them, and a " +
      "second queue would need a worker, an alert and a dashboard of its own, which is more than the present load is worth.",
  },
  {
    slug: "thumbnails-have-a-queue",
    title: "Thumbnail jobs have a queue of their own",
    source: "src/thumbnails.ts",
    supersedes: ["thumbnails-share-a-queue"],
    body:
      "Thumbnail jobs go to the queue named heron-slow. One bulk upload held password reset mail back for an hour " +
      "while the two shared a queue. The new queue has a single worker, and nobody is alerted when it falls behind.",
  },
  {
    slug: "session-clock-skew",
    title: "Sessions expired early because of clock skew",
    source: "src/sessions.ts",
    body:
      "Users were logged out without warning whenever the host basalt-9 served their request. Its clock ran eleven " +
      "minutes fast, so it took valid session tokens for expired ones. Expiry is now checked against the database's clock, never the host's.",
  },
];
