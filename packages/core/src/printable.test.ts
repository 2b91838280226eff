import { expect, it } from "vitest";
import { printable } from "./printable.ts";

it.each(["1b", "202e", "2066", "200b", "2028", "a0", "2003", "3164", "34f", "fe0f", "2800", "e0041"])(
  "shows U+%s as an escape",
  (code) => expect(printable(`a${String.fromCodePoint(Number.parseInt(code, 16))}b`)).toBe(`a\\u{${code}}b`),
);

it("leaves visible text of any script alone", () => {
  const text = "naïve e\u0301 日本語 שלום 🙂\n\t";
  expect(printable(text)).toBe(text);
});
