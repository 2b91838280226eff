import { InputError } from "@qualm/core";
import { HTTPException } from "hono/http-exception";

export function refusal(status: 401 | 403 | 404 | 409 | 413 | 429, message: string): HTTPException {
  return new HTTPException(status, { message });
}

/** For an operation whose input is already checked, so that what it refuses is down to the present state. */
export function asConflict(error: unknown): never {
  throw error instanceof InputError ? refusal(409, error.message) : error;
}
