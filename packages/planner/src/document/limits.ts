export const mostDocumentBytes = 16 * 1024 * 1024;
export const mostNesting = 64;
/** Counted with aliases expanded. */
export const mostValues = 1_000_000;
export const mostSeparators = 2_000_000;
export const mostFaultsShown = 10;

export const tooLarge = `larger than the limit of ${mostDocumentBytes / 1024 / 1024} MiB; split it, or keep large content in files`;
export const tooDeep = `nested deeper than the limit of ${mostNesting} levels`;
