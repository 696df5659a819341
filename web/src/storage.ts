// What the page keeps in the browser.

export function load<T>(key: string): T | undefined {
  const stored = localStorage.getItem(key);
  return stored === null ? undefined : (JSON.parse(stored) as T);
}

export function save(key: string, value: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full, so the copies of answers make room.
    for (const name of Object.keys(localStorage)) if (name.startsWith("read ")) localStorage.removeItem(name);
    if (!key.startsWith("read ")) localStorage.setItem(key, JSON.stringify(value));
  }
}
