/** @type {Words} */
export default {
  "report.title": "Report {name}",
  "report.text": "A moderator will look at it. The player is not told who reported them.",
  "report.name": "The name is offensive",
  "report.result": "The result looks like cheating",
  "report.sent": "Thank you. The moderators have it",
  "error.rate_limited.queue_full": "The moderators have too many reports waiting. Try again later",
};
