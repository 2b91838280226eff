import { expect, it } from "vitest";
import { cronFault, nextFiring } from "./fleet-timing.ts";

it.each([
  [{ every: 3_600_000 }, "2027-01-01T10:00:00Z", "2027-01-01T11:00:00Z"],
  [{ cron: "*/15 * * * *" }, "2027-01-01T10:14:59.999Z", "2027-01-01T10:15:00Z"],
  [{ cron: "0 6 * * MON-FRI" }, "2027-01-01T06:00:00Z", "2027-01-04T06:00:00Z"],
  [{ cron: "0 6 * * *", timeZone: "Europe/Berlin" }, "2027-03-27T05:00:00Z", "2027-03-28T04:00:00Z"],
  [{ cron: "30 2 * * *", timeZone: "Europe/Berlin" }, "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"],
])("%j fires after %s at %s", (schedule, after, next) => {
  expect(new Date(nextFiring(schedule, Date.parse(after)))).toEqual(new Date(next));
});

it("time only moves forward through the hour that comes twice", () => {
  const schedule = { cron: "*/10 * * * *", timeZone: "Europe/Berlin" };
  for (let minutes = 0; minutes < 240; minutes += 5) {
    const after = Date.parse("2027-10-30T23:00:00Z") + minutes * 60_000;
    expect(nextFiring(schedule, after)).toBeGreaterThan(after);
  }
});

it.each(["* * * *", "0 0 0 * * *", "61 * * * *", "0 0 L * *", "0 0 * * 1#2", "0 0 31 4 *", "0 0 1 * 1", "@reboot", ""])(
  "refuses %j",
  (cron) => expect(cronFault(cron)).toEqual(expect.any(String)),
);
