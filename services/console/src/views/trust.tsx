import type { TrustReport } from "@qualm/trust";
import { Handshake } from "lucide-preact";
import type { JSX } from "preact";
import { useQuery } from "../data/query.ts";
import { Chart } from "../ui/chart.tsx";
import { counted, percent } from "../ui/format.ts";
import { Card, Page, Stats } from "../ui/layout.tsx";
import { Empty, Loaded } from "../ui/states.tsx";

const mostDaysListed = 14;

export function TrustView(): JSX.Element {
  return (
    <Page title="Trust" note="what it has learned from your answers">
      <Loaded query={useQuery<TrustReport>("trust", /^(?:trust\.|run\.ended)/)}>
        {(report) =>
          report.days.length === 0 ? (
            <Empty icon={Handshake} title="Nothing learned yet">
              <p>As people answer questions, Qualm learns which it can stop asking.</p>
            </Empty>
          ) : (
            <Report {...report} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Report(report: TrustReport): JSX.Element {
  const { days, warnings, allowed, refused, questions, spotChecks } = report;
  const bound = `at most ${percent(report.wrongAllowBound)}, from ${counted(spotChecks, "spot check")}`;
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="notice warn">
          {warning}
        </p>
      ))}
      <Stats
        items={[
          ["Autonomy", percent(report.autonomy), `${allowed + refused} decided alone, ${questions} asked`],
          ["Accuracy", percent(report.accuracy), `of ${counted(report.predicted, "answer")} foreseen`],
          ["Wrong allows", percent(report.wrongAllowRate), spotChecks > 0 ? bound : "no spot checks yet"],
          ["Task success", percent(report.taskSuccess), `of ${counted(report.runs, "run")}`],
        ]}
      />
      <Card title="By day" note="UTC">
        <Chart
          label="Autonomy, accuracy and task success by day"
          isDaily
          times={days.map(({ day }) => Date.parse(day))}
          format={percent}
          series={[
            { name: "Autonomy", tone: "info", values: days.map(({ autonomy }) => autonomy) },
            { name: "Accuracy", tone: "warn", values: days.map(({ accuracy }) => accuracy) },
            { name: "Task success", tone: "good", values: days.map(({ taskSuccess }) => taskSuccess) },
          ]}
        />
        <table>
          <thead>
            <tr>
              <th>Day</th>
              <th>Asked</th>
              <th>Allowed</th>
              <th>Refused</th>
              <th class="roomy">Hasty answers</th>
              <th class="roomy">Spot checks</th>
              <th class="roomy">Runs</th>
            </tr>
          </thead>
          <tbody>
            {days
              .slice(-mostDaysListed)
              .reverse()
              .map((day) => (
                <tr key={day.day}>
                  <td>{day.day}</td>
                  <td>{day.questions}</td>
                  <td>{day.allowed}</td>
                  <td>{day.refused}</td>
                  <td class="roomy">{day.hasty}</td>
                  <td class="roomy">{day.spotChecks}</td>
                  <td class="roomy">{day.runs}</td>
                </tr>
              ))}
          </tbody>
        </table>
      </Card>
    </>
  );
}
