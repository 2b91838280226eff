import { configDefaults, defineConfig } from "vitest/config";

// A developer's own settings would point the tests at their real log and servers.
for (const name of Object.keys(process.env)) {
  if (name.startsWith("QUALM_") && !name.startsWith("QUALM_TEST_")) delete process.env[name];
}

const testsEndingIn = (suffix: string): string[] => [
  `{packages,services}/*/src/**/*${suffix}`,
  `{infra,test}/**/*${suffix}`,
];
const serverTests = testsEndingIn(".servers.test.ts");

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Much of the time goes on waiting for processes and time-outs, so more workers than cores finish sooner.
    maxWorkers: 3,
    // Real servers on a shared machine can stall. A test that needed its second try is marked so in the report.
    retry: process.env.CI ? 1 : 0,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: testsEndingIn(".test.ts"),
          exclude: [...configDefaults.exclude, ...serverTests],
        },
      },
      {
        extends: true,
        test: { name: "servers", include: serverTests, globalSetup: "test/support/global-setup.ts" },
      },
    ],
  },
});
