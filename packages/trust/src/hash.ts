/** Spreads the bits of two 32-bit numbers over one. */
export function mix(a: number, b: number): number {
  let bits = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) ^ b;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** A quick 32-bit hash, for names whose collision costs only a little accuracy. */
export function hash(text: string): number {
  let bits = text.length;
  for (let index = 0; index < text.length; index++) bits = mix(bits, text.charCodeAt(index));
  return bits;
}

/** A number in [0, 1) that looks random but follows from the text. */
export function draw(text: string): number {
  return (hash(text) >>> 0) / 2 ** 32;
}
