import { Archive } from "./archive.ts";
import { FeatureIndex, fading, type Point } from "./point.ts";
import { type Observation, Posterior, type Prior } from "./posterior.ts";
import { type Belief, siteFor } from "./probit.ts";

export interface ProcessState<Input> {
  window: (Observation & { input: Input })[];
  archive: string;
}

export const windowSize = 224;
/** Answers leave the window together, as each departure means fitting the rest again. */
const batchSize = 48;

/** The answers in the window, ready for inference. */
class Fitted {
  readonly posterior = new Posterior(windowSize);
  readonly points: Point[] = [];
  readonly #lasting = new FeatureIndex();
  readonly #passing = new FeatureIndex();

  prior({ lasting, passing, at }: Point, archive: Archive): Prior {
    const covariances = new Float64Array(this.points.length);
    let [mean, variance] = [0, 0];
    for (const [id, value] of passing) {
      variance += value ** 2;
      this.#passing.accumulate(id, value, covariances);
    }
    for (const [row, point] of this.points.entries()) {
      covariances[row] = (covariances[row] as number) * fading(at, point.at);
    }
    for (const [id, value] of lasting) {
      const weight = archive.weight(id);
      mean += value * weight.mean;
      variance += value ** 2 * weight.variance;
      this.#lasting.accumulate(id, value * weight.variance, covariances);
    }
    return { mean, variance, covariances };
  }

  index(point: Point): void {
    this.points.push(point);
    this.#lasting.add(point.lasting);
    this.#passing.add(point.passing);
  }
}

/**
 * A Gaussian-process classifier of bounded size. The latest answers are in a window, where inference is full
 * expectation propagation. Older ones live on in the archive.
 */
export class Process<Input, Answer extends Input = Input> {
  readonly window: ProcessState<Answer>["window"];
  readonly #archive: Archive;
  readonly #pointOf: (input: Input) => Point;
  #fitted: Fitted | undefined;

  constructor(pointOf: (input: Input) => Point, state?: ProcessState<Answer>) {
    this.#pointOf = pointOf;
    this.window = state?.window.map((observation) => ({ ...observation })) ?? [];
    this.#archive = new Archive(state?.archive);
  }

  state(): ProcessState<Answer> {
    return { window: this.window.map((observation) => ({ ...observation })), archive: this.#archive.pack() };
  }

  predict(input: Input): Belief {
    const fitted = this.#ready();
    return fitted.posterior.predict(fitted.prior(this.#pointOf(input), this.#archive));
  }

  learn(input: Answer, approved: boolean): void {
    if (this.window.length >= windowSize) this.#retire();
    const fitted = this.#ready();
    const point = this.#pointOf(input);
    const prior = fitted.prior(point, this.#archive);
    const belief = fitted.posterior.predict(prior);
    const observation = { input, approved, ...siteFor(belief, approved) };
    this.window.push(observation);
    fitted.index(point);
    fitted.posterior.add(prior, observation);
    fitted.posterior.revise();
  }

  #retire(): void {
    const { points } = this.#ready();
    const batch = new Fitted();
    const retired = this.window.splice(0, batchSize).map(({ target, noise }, row) => {
      const point = points[row] as Point;
      const { mean, variance, covariances } = batch.prior(point, this.#archive);
      batch.index(point);
      return { target, noise, mean, features: point.lasting, covariances: [...covariances, variance] };
    });
    this.#archive.absorb(retired);
    this.#fitted = this.#fit(points.slice(batchSize));
  }

  // Fitted on first use: most commands load the model and never ask it anything.
  #ready(): Fitted {
    this.#fitted ??= this.#fit(this.window.map(({ input }) => this.#pointOf(input)));
    return this.#fitted;
  }

  #fit(points: readonly Point[]): Fitted {
    const fitted = new Fitted();
    for (const [row, point] of points.entries()) {
      fitted.posterior.add(fitted.prior(point, this.#archive), this.window[row] as Observation);
      fitted.index(point);
    }
    return fitted;
  }
}
