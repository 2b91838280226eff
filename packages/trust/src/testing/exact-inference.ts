import { inverse, Matrix } from "ml-matrix";
import { fading } from "../gp/point.ts";
import { normalCdf, slipRate } from "../gp/probit.ts";

const dot = (a, b) => [...a].reduce((sum, [id, value]) => sum + value * (b.get(id) ?? 0), 0);
const kernel = (a, b) => dot(a.lasting, b.lasting) + fading(a.at, b.at) * dot(a.passing, b.passing);
const gram = (rows, columns) => new Matrix(rows.map((a) => columns.map((b) => kernel(a, b))));
const probability = (mean, variance) => normalCdf(mean / Math.sqrt(1 + variance));

/** Laplace's method on every answer at once: algorithms 3.1 and 3.2 of Rasmussen and Williams, with a probit. */
export function laplace(points, labels, queries) {
  const covariance = gram(points, points);
  let latent = labels.map(() => 0);
  let [gradient, precision] = [];
  for (let step = 0; step < 12; step++) {
    gradient = latent.map((f, index) => {
      const sign = labels[index] ? 1 : -1;
      return (sign * Math.exp((-f * f) / 2)) / Math.sqrt(2 * Math.PI) / normalCdf(sign * f);
    });
    const noise = gradient.map((slope, index) => 1 / (slope * (slope + latent[index])));
    precision = inverse(Matrix.add(covariance, Matrix.diag(noise)));
    const targets = Matrix.columnVector(latent.map((f, index) => f + gradient[index] * noise[index]));
    latent = covariance.mmul(precision.mmul(targets)).to1DArray();
  }
  return queries.map((query) => {
    const cross = gram([query], points);
    const explained = cross.mmul(precision).mmul(cross.transpose()).get(0, 0);
    return probability(cross.mmul(Matrix.columnVector(gradient)).get(0, 0), kernel(query, query) - explained);
  });
}

/** The true posterior, by quadrature, of an input with this prior variance that has been answered many times. */
export function quadrature(variance, labels) {
  let [mass, approval] = [0, 0];
  for (let f = -30; f <= 30; f += 0.01) {
    const likelihood = labels.reduce((all, yes) => all * (slipRate + (1 - 2 * slipRate) * normalCdf(yes ? f : -f)), 1);
    const weight = likelihood * Math.exp((-f * f) / 2 / variance);
    mass += weight;
    approval += weight * normalCdf(f);
  }
  return approval / mass;
}
