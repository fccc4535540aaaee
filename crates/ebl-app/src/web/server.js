// Talking to the server.

/** Its work was ended by a later change. */
class Outdated extends Error {}

const GONE = "ebl has stopped. What you did before is saved: start ebl label again, and open its new address.";

/** A request with a body changes something. @param {string} path @param {unknown} [body] @returns {Promise<any>} */
async function request(path, body) {
  const options =
    body === undefined
      ? {}
      : { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => undefined);
  if (!response || response.status === 403) throw new Error(GONE);
  if (response.ok) return response.json();
  const words = response.status === 413 ? "that is too much for one step; select fewer glyphs" : await response.text();
  throw new (response.status === 409 ? Outdated : Error)(words.replace(/^./, (first) => first.toUpperCase()));
}

/** Shows what the server is doing, and notices what another tab has changed. */
class Status {
  text = element("span");
  bar = element("progress", { hidden: true });
  element = element("span", { id: "status", role: "status" }, this.bar, this.text);
  /** The latest change that this tab knows of. */
  version = 0;
  /** What it is waiting for. @type {string[]} */
  jobs = [];
  /** Whether the latest change failed. */
  hasFailed = false;

  /** @param {Notice} notice @param {() => unknown} changed */
  watch(notice, changed) {
    const poll = async () => {
      try {
        /** @type {{ version: number, progress: [string, number, number] | null }} */
        const { version, progress } = await request("status");
        if (progress && this.jobs.length) this.show(...progress);
        if (version > this.version && !this.jobs.includes("saving")) await changed();
        setTimeout(poll, document.hidden ? 2000 : 400);
      } catch (error) {
        notice.say(error);
        setTimeout(poll, 2000);
      }
    };
    setTimeout(poll, 400);
  }

  /** @param {string | undefined} stage @param {number} done @param {number} total */
  show(stage = this.jobs.at(-1), done = 0, total = 0) {
    this.bar.hidden = !stage;
    if (total > 1) Object.assign(this.bar, { max: total, value: done });
    else this.bar.removeAttribute("value");
    this.text.textContent = stage ? `${stage}…` : this.hasFailed ? "The last step was not saved" : "All saved";
  }

  /** @template T @param {string} job @param {Promise<T>} work */
  async during(job, work) {
    this.jobs.push(job);
    this.show();
    try {
      if (job === "saving")
        this.hasFailed = await work.then(
          () => false,
          () => true,
        );
      return await work;
    } finally {
      this.jobs.splice(this.jobs.indexOf(job), 1);
      this.show();
    }
  }

  /** Takes note of a change of this tab's. One of another's in between is left for the watch to find. @param {number} version */
  made(version) {
    if (version === this.version + 1) this.version = version;
  }
}

/**
 * A function that starts some work or, if that is running, has it run once more afterwards. The work can ask whether that is so.
 * @param {(isOutdated: () => boolean) => Promise<void>} work
 * @param {() => Notice} notice
 */
function coalesced(work, notice) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    for (isRunning = true; isWanted; ) {
      isWanted = false;
      await work(() => isWanted).catch((error) => error instanceof Outdated || notice().say(error));
    }
    isRunning = false;
  };
}

/** @param {Status} status @param {Notice} notice @param {string} [hint] */
async function exportAll(status, notice, hint) {
  try {
    /** @type {{ folder: string, files: string[], warnings: string[] }} */
    const { folder, files, warnings } = await status.during("exporting", request("export", null));
    const listed = `${files.slice(0, 12).join(", ")}${files.length > 12 ? ` and ${files.length - 12} more` : ""}`;
    const faults = warnings.slice(0, 8).map((warning) => element("p", { className: "notice error" }, warning));
    await ask("Exported", [
      element("p", {}, "The results are in ", element("code", { id: "folder" }, folder)),
      element("p", {}, listed),
      ...faults,
      element("small", {}, hint),
    ]);
  } catch (error) {
    notice.say(error);
  }
}
