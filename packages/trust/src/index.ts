export { shortenEmbedding } from "./embedding.ts";
export { HistoryPlayer } from "./history-player.ts";
export { objectionIn } from "./objection.ts";
export { type Period, reportOn, type TrustReport } from "./report.ts";
export type { SimilarAnswer } from "./similar.ts";
export { Tally, tallyEventTypes } from "./tally.ts";
export { Trust, trustEventTypes } from "./trust.ts";
