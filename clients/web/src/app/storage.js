/** What this browser remembers. Where storage is forbidden or full, it lasts until the tab closes. */

/** @param {"localStorage" | "sessionStorage"} area */
function store(area) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();
  return {
    /** @param {string} name @returns {any} */
    read(name) {
      if (unsaved.has(name)) return unsaved.get(name);
      try {
        return JSON.parse(window[area].getItem(`cellrace.${name}`) ?? "null");
      } catch {
        return null;
      }
    },
    /** Whether the last write of a name will outlast the tab. @param {string} name */
    isSaved: (name) => !unsaved.has(name),
    /** The names that start with a prefix. @param {string} prefix */
    names(prefix) {
      const names = new Set(unsaved.keys());
      try {
        for (const key of Object.keys(window[area])) names.add(key.replace(/^cellrace\./, ""));
      } catch {
        // Storage is forbidden, so `unsaved` has them all.
      }
      return [...names].filter((name) => name.startsWith(prefix));
    },
    /** @param {string} name @param {unknown} value null forgets it */
    write(name, value) {
      try {
        if (value === null) window[area].removeItem(`cellrace.${name}`);
        else window[area].setItem(`cellrace.${name}`, JSON.stringify(value));
        unsaved.delete(name);
      } catch {
        unsaved.set(name, value);
      }
    },
  };
}

export const browserStore = store("localStorage");
export const tabStore = store("sessionStorage");
