// Stand-ins for what rules may import or touch beside their logic: images, styles, React, and the browser itself.

const MEDIA =
  "css|s[ac]ss|less|styl|png|jpe?g|gif|svg|webp|avif|ico|bmp|mp3|wav|ogg|m4a|mp4|webm|woff2?|[ot]tf|glb|gltf";
const ASSET = RegExp(`\\.(${MEDIA})(\\?.*)?$|\\?(url|worker)$|^!*[\\w-]+-loader[!?]`, "i");
/** These packages only draw, translate, play sounds or report, so no rule can depend on what they give. */
const INTERFACE_PACKAGES = [
  "p?react(-[\\w-]+)?|@react-[\\w-]+|next(-[\\w-]+)?|vue|svelte|expo(-[\\w-]+)?|boardgame\\.io/(react|react-native|debug)",
  "@mui|@material-ui|@chakra-ui|@emotion|@fortawesome|antd|styled-components|framer-motion",
  "i18next(-[\\w-]+)?|@sentry|howler",
];
const INTERFACE = RegExp(`^(${INTERFACE_PACKAGES.join("|")})(/|$)`);
const BROWSER_NAMES = `document history screen Audio AudioContext Image HTMLElement alert matchMedia addEventListener
  removeEventListener requestAnimationFrame cancelAnimationFrame`.split(/\s+/);
/** A stand-in that is taken apart like a list has this many items. */
const STAND_IN_ITEMS = 4;

/** An import of this name is given a stand-in, and its file is never read. */
export const needsStandIn = (name) => ASSET.test(name) || INTERFACE.test(name);

/** Return what `require(name)` gives for such a name: an asset's own path, as bundlers do, or else an inert object. */
export const standInFor = (name) => (ASSET.test(name) ? name : inert);

/** This may be called, constructed, extended or read in any way, and always gives itself. */
const inert = new Proxy(function () {}, {
  get(_, key) {
    if (key === Symbol.toPrimitive) return () => "";
    if (key === Symbol.iterator) return () => Array(STAND_IN_ITEMS).fill(inert).values();
    return key === "then" || typeof key === "symbol" ? undefined : inert;
  },
  set: () => true,
  apply: () => inert,
  construct: () => inert,
  // A bundler copies a module's own keys into an object with the same prototype.
  getPrototypeOf: () => heirs,
});
const heirs = new Proxy({}, { get: (_, key) => inert[key] });

/** Offer `standInFor` to generated modules, and give the rules storage that forgets, so that no game affects another. */
export function offerStandIns() {
  const storage = { length: 0, getItem: () => null, key: () => null, setItem() {}, removeItem() {}, clear() {} };
  const values = { localStorage: storage, sessionStorage: storage, ladderproofStandIn: standInFor };
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  }
}

/** Whether this error comes from a global that `pretendToBeBrowser` would supply. */
export function lacksBrowser(error) {
  const [, name] = /^(\w+) is not defined/.exec(error?.message) ?? [];
  return ["window", "self", "location", "navigator", ...BROWSER_NAMES].includes(name);
}

/** Supply a browser's globals. Code that asks `typeof window` as it loads should find none, unless it needs them. */
export function pretendToBeBrowser() {
  const [location, navigator] = [new URL("http://localhost/"), { userAgent: "", language: "en", platform: "" }];
  const others = Object.fromEntries(BROWSER_NAMES.map((name) => [name, inert]));
  for (const [name, value] of Object.entries({
    window: globalThis,
    self: globalThis,
    location,
    navigator,
    ...others,
  })) {
    if (!(name in globalThis)) globalThis[name] = value;
  }
}
