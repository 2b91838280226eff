export const stepsInRun: number;
export function stepsPerSecond(lanes: number, runOn: (lane: number) => Promise<unknown>): Promise<number>;
