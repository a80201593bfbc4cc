/** Arithmetic on colours, to keep text readable on one that a user chose. */

/** @typedef {number[]} Channels Red, green and blue, each from 0 to 255. */

/** @param {string} hex Such as `#7fd1ff`. @returns {Channels} */
export function channelsOf(hex) {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/** WCAG's ratio, from 1 to 21. @param {Channels} one @param {Channels} other */
export function contrast(one, other) {
  const [a, b] = [one, other].map((channels) => luminance(channels) + 0.05);
  return Math.max(a / b, b / a);
}

/** Whether black reads better on it than white does. @param {Channels} channels */
export function isLight(channels) {
  return contrast(channels, [0, 0, 0]) > contrast(channels, [255, 255, 255]);
}

/** Black or white, whichever reads better on this background. @param {Channels} channels */
export function inkOn(channels) {
  return isLight(channels) ? "#000" : "#fff";
}

/** Its place on the colour wheel, in degrees. @param {Channels} channels */
export function hueIn([red, green, blue]) {
  const radians = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  return Math.round((radians * 180) / Math.PI + 360) % 360;
}

/** @param {Channels} channels */
function luminance(channels) {
  const [red, green, blue] = channels
    .map((channel) => channel / 255)
    .map((share) => (share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
