// The key that signs each request. It is no cookie, since a browser sends those to every port of a host.
// Local storage belongs to this port alone.

let ownKey;

/** Trade the code in the address, if there is one, for a key. A used code leaves the earlier key in place. */
export async function signIn() {
  const code = new URLSearchParams(location.search).get("code");
  if (location.search) history.replaceState(null, "", location.pathname + location.hash);
  if (!code) return;
  try {
    const reply = await fetch(`/api/sign_in?code=${encodeURIComponent(code)}`, { method: "POST" });
    if (!reply.ok) return;
    ownKey = (await reply.json()).result.key;
    localStorage.setItem("key", ownKey);
  } catch {
    // The next request says that the daemon is away. With storage turned off, the key lasts as long as this tab.
  }
}

function key() {
  try {
    return localStorage.getItem("key") ?? ownKey;
  } catch {
    return ownKey;
  }
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
export function signedFetch(address, options = {}) {
  return fetch(address, { ...options, headers: { Authorization: `Bearer ${key()}` } });
}
