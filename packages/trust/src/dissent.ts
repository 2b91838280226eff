interface Comparisons {
  made: number;
  differed: number;
}

/** Fading counts of how answers compared with the last to the same action: by the same approver, and by another. */
export type Agreement = Record<"self" | "others", Comparisons>;

export const noAgreement: Agreement = { self: { made: 0, differed: 0 }, others: { made: 0, differed: 0 } };

const fading = 0.998;
/** So that the first few comparisons don't decide it. */
const presumedAlike = 5;
/** Two approvers who differ this much more often have little in common. */
const fullDissent = 0.25;

export function afterComparing(agreement: Agreement, whom: keyof Agreement, differs: boolean): Agreement {
  const { made, differed } = agreement[whom];
  return { ...agreement, [whom]: { made: made * fading + 1, differed: differed * fading + Number(differs) } };
}

/** Slips and freezes make people differ from their own last answers too, so only what goes beyond that is dissent. */
export function dissentOf({ self, others }: Agreement): number {
  const rate = ({ made, differed }: Comparisons): number => differed / (made + presumedAlike);
  return Math.min(1, Math.max(0, rate(others) - rate(self)) / fullDissent) ** 2;
}
