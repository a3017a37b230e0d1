// Keeps the Action's one comment on a pull request up to date.
import { annotate, gh, variable } from "./runner.mjs";

/** @typedef {{ id: number, body: string, user: { login: string, type: string } | null }} Comment */

/** The comment's first line, by which it is found again. GitHub does not show it. */
const MARKER = "<!-- fixlens -->\n";

/**
 * A review that is no news starts no comment, but it does replace an earlier one.
 * @param {number} pullRequest
 * @param {{ markdown: string, isNews: boolean }} review
 */
export function updateComment(pullRequest, { markdown, isNews }) {
  const issues = `repos/${variable("GITHUB_REPOSITORY")}/issues`;
  const body = MARKER + markdown;
  try {
    const earlier = ownComment(`${issues}/${pullRequest}/comments`);
    if (earlier && earlier.body.trim() !== body.trim()) send("PATCH", `${issues}/comments/${earlier.id}`, body);
    if (!earlier && isNews) send("POST", `${issues}/${pullRequest}/comments`, body);
  } catch (error) {
    // The job's summary has the same text, and the gate must not depend on a comment.
    const cause = error instanceof Error ? error.message : error;
    annotate("warning", `No comment was written. The job needs the permission \`pull-requests: write\`. ${cause}`);
  }
}

/** Anyone can write the marker, so the comment must also be a bot's, or that of the token's owner. */
function ownComment(/** @type {string} */ address) {
  /** @type {Comment[][]} */
  const pages = JSON.parse(gh(["api", address, "--paginate", "--slurp"]));
  const marked = pages.flat().filter((comment) => comment.body.startsWith(MARKER));
  const byBot = marked.find((comment) => comment.user?.type === "Bot");
  if (byBot || marked.length === 0) return byBot;
  const owner = tokenOwner();
  return marked.find((comment) => comment.user?.login === owner);
}

/** @returns {string | null} null for a job's own token, which belongs to no user */
function tokenOwner() {
  try {
    return JSON.parse(gh(["api", "user"])).login;
  } catch (error) {
    console.log(`::debug::The token is no user's: ${JSON.stringify(String(error))}`);
    return null;
  }
}

/**
 * @param {"POST" | "PATCH"} method
 * @param {string} address
 * @param {string} body
 */
function send(method, address, body) {
  gh(["api", address, "--method", method, "--input", "-"], JSON.stringify({ body }));
}
