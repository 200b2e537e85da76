// One worker with the engine in it, the requests that it has yet to answer, and the workers that it has asked for.

/** @import { Call } from "../../../table/page/host.js" */

/**
 * @typedef {{ worker: string, module: WebAssembly.Module }} Code
 * @typedef {{ status: number, text: string }} Answer
 * @typedef {Record<string, string | null>} Changes
 * @typedef {{ answers: (Answer & { id: number })[], changes: Changes, problems: string[] }} Update
 * @typedef {Update | { to: number, letter: unknown } | { dismiss: number }} Report
 */

export class Engine {
  /** @type {Map<number, (answer: Answer) => void>} */
  waiting = new Map();
  /** They only pass letters, which `workers.rs` writes and reads. @type {Map<number, Worker>} */
  hired = new Map();
  lastId = 0;
  hasStopped = false;

  /**
   * @param {Code} code
   * @param {{ entries: Record<string, string>, seed: string | null, cores: number }} settings
   * @param {(changes: Changes, problems: string[]) => void} keep It is called before any answer is passed on.
   */
  constructor(code, settings, keep) {
    this.code = code;
    const hear = (/** @type {Report} */ report) => {
      if (this.hasStopped) return;
      if ("to" in report) return this.pass(report.to, report.letter);
      if ("dismiss" in report) return this.dismiss(report.dismiss);
      keep(report.changes, report.problems);
      for (const answer of report.answers) {
        this.waiting.get(answer.id)?.(answer);
        this.waiting.delete(answer.id);
      }
    };
    this.worker = start(code, hear, (cause) => this.stop(cause));
    this.worker.postMessage({ settings });
  }

  /**
   * A worker that is busy is not a lost connection, so a time limit is not heeded.
   * @param {Call} call
   * @returns {Promise<Answer>}
   */
  ask({ route, body, seat, settings: { signal } }) {
    return new Promise((resolve, reject) => {
      const giveUp = () => signal?.reason.name === "TimeoutError" || reject(signal?.reason);
      if (signal?.aborted) giveUp();
      signal?.addEventListener("abort", giveUp);
      this.waiting.set(++this.lastId, resolve);
      this.worker.postMessage({ news: { request: { id: this.lastId, route, body, seat } } });
    });
  }

  /**
   * The first letter to a number starts its worker.
   * @param {number} number
   * @param {unknown} letter
   */
  pass(number, letter) {
    const hear = (/** @type {{ letter: unknown }} */ reply) =>
      this.worker.postMessage({ news: { reply: { from: number, letter: reply.letter } } });
    const fail = (/** @type {string} */ cause) => this.worker.postMessage({ news: { crash: { from: number, cause } } });
    try {
      const worker = this.hired.get(number) ?? start(this.code, hear, fail);
      this.hired.set(number, worker);
      worker.postMessage({ letter });
    } catch (error) {
      fail(`This browser will not start another worker (${error}).`);
    }
  }

  /** @param {number} number */
  dismiss(number) {
    this.hired.get(number)?.terminate();
    this.hired.delete(number);
  }

  /** @param {string} [reason] What the requests that are still waiting are told. With none, they never hear. */
  stop(reason) {
    this.hasStopped = true;
    for (const worker of [this.worker, ...this.hired.values()]) worker.terminate();
    if (reason) for (const answer of this.waiting.values()) answer({ status: 500, text: reason });
    this.waiting.clear();
  }
}

/**
 * @template {object} Message
 * @param {Code} code
 * @param {(message: Message) => void} hear
 * @param {(cause: string) => void} fail
 */
function start(code, hear, fail) {
  const worker = new Worker(code.worker);
  const crash = (/** @type {unknown} */ cause) => {
    worker.onmessage = worker.onerror = null;
    fail(`Houserules has a bug here, or these rules are too much for a browser (${cause}).`);
  };
  worker.onmessage = ({ data }) => ("crash" in data ? crash(data.crash) : hear(data));
  worker.onerror = (event) => {
    event.preventDefault();
    crash(event.message ?? "a worker did not start");
  };
  worker.postMessage(code.module);
  return worker;
}
