/**
 * Lets older versions of OBS add their Custom CSS, which they assign to a style's `innerHTML`.
 * Each `<` is written as CSS escapes it, so no text can become markup this way either.
 */

/** @type {any} */ (window).trustedTypes?.createPolicy("default", {
  createHTML: (/** @type {string} */ css) => css.replaceAll("<", "\\3c "),
});
