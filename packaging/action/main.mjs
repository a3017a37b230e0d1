// The GitHub Action: reviews a pull request with `fixlens change`. It runs from a checkout, so it imports no package.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { run } from "../../scripts/lib/process.mjs";
import { updateComment } from "./comment.mjs";
import { installedBinary } from "./install.mjs";
import { annotate, input, variable } from "./runner.mjs";

/**
 * @typedef {object} Change
 * @property {string} base
 * @property {string} head
 * @property {number} [commentOn] the pull request's number, if the job's token may write there
 */

/** As for fixlens itself; 1 means that a gate was tripped. */
const COULD_NOT_RUN = 2;

const FULL_CHECKOUT = "Give the actions/checkout step `fetch-depth: 0`, and no `filter`.";

try {
  process.exitCode = review();
} catch (error) {
  annotate("error", error instanceof Error ? error.message : String(error));
  process.exitCode = COULD_NOT_RUN;
}

/** @returns {number} the exit code */
function review() {
  const change = changeOfEvent();
  const cwd = variable("GITHUB_WORKSPACE");
  checkCheckout(cwd, change);
  const fixlens = installedBinary();
  const command = ["change", `${change.base}..${change.head}`];

  const answer = JSON.parse(run(fixlens, [...command, "--json"], { cwd, stdio: "pipe" }));
  if (answer.history === "partial") throw new Error(`The checkout lacks the contents of old files. ${FULL_CHECKOUT}`);
  const markdown = run(fixlens, [...command, "--format", "markdown"], { cwd, stdio: "pipe" });
  appendFileSync(variable("GITHUB_STEP_SUMMARY"), markdown);
  if (change.commentOn !== undefined && input("comment") !== "false") {
    updateComment(change.commentOn, { markdown, isNews: answer.undone_count > 0 });
  }

  const gate = input("fail-on") ? ["--fail-on", input("fail-on").replaceAll(" ", "")] : [];
  const { status } = spawnSync(fixlens, [...command, "--format", "github", ...gate], { cwd, stdio: "inherit" });
  return status ?? COULD_NOT_RUN;
}

/** @returns {Change} */
function changeOfEvent() {
  const event = JSON.parse(readFileSync(variable("GITHUB_EVENT_PATH"), "utf8"));
  if (event.merge_group) return { base: event.merge_group.base_sha, head: event.merge_group.head_sha };
  const request = event.pull_request;
  if (!request) throw new Error("fixlens reviews pull requests. Run this job `on: pull_request`.");
  // A job that a fork's pull request starts gets a token that cannot write.
  const isFromFork = request.head.repo?.full_name !== request.base.repo.full_name;
  const mayComment = !isFromFork || variable("GITHUB_EVENT_NAME") === "pull_request_target";
  return {
    base: `origin/${request.base.ref}`,
    head: request.head.sha,
    commentOn: mayComment ? request.number : undefined,
  };
}

/**
 * An undone fix can be of any age, so a short history would pass what it cannot see.
 * @param {string} cwd
 * @param {Change} change
 */
function checkCheckout(cwd, { base, head }) {
  const shallow = spawnSync("git", ["rev-parse", "--is-shallow-repository"], { cwd, encoding: "utf8" });
  if (shallow.status !== 0) {
    const cause = shallow.error?.message ?? shallow.stderr;
    throw new Error(`git cannot read the checkout. Run actions/checkout with \`fetch-depth: 0\` first. ${cause}`);
  }
  if (shallow.stdout.trim() === "true") throw new Error(`The checkout is shallow. ${FULL_CHECKOUT}`);
  for (const revision of [base, head]) {
    if (spawnSync("git", ["cat-file", "-e", `${revision}^{commit}`], { cwd }).status !== 0) {
      throw new Error(`The checkout lacks ${revision}. Check out the pull request itself, with \`fetch-depth: 0\`.`);
    }
  }
}
