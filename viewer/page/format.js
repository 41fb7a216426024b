// Numbers and colours as text.

/** @param {number} exponent */
export const raised = (exponent) =>
  [...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]).join("");

/**
 * In full with commas if it has at most so many digits, and otherwise as a power of ten.
 * @param {string | number | bigint} number
 */
export function count(number, longest = 12) {
  const [, sign, digits] = /^(-?)(.*)/.exec(BigInt(number).toString()) ?? [];
  if (digits.length <= longest) return BigInt(number).toLocaleString("en");
  const leading = Number(digits.slice(0, 4)) / 1000;
  return `${sign}${leading}\u00A0×\u00A010${raised(digits.length - 1)}`;
}

/** @param {number} colour 0xRRGGBB */
export const css = (colour) => `#${colour.toString(16).padStart(6, "0")}`;

/** Also for numbers past the range of a double. @param {bigint} number */
export function log2(number) {
  const dropped = Math.max(0, number.toString(2).length - 53);
  return dropped + Math.log2(Number(number >> BigInt(dropped)));
}
